import assert from "node:assert/strict";
import { after, test } from "node:test";
import { FlashstockPlugin } from "../dist/vendure/src/index.js";
import { Shopper } from "./vendure.mjs";
import { eventually, World } from "./world.mjs";

const world = await World.start();
after(() => world.stop());
const admin = await world.openShop({ plugin: { timeoutMs: 60_000 } });
const { relay } = world;

const expectCounts = async (item, stock, held, sold) => assert.deepEqual(await world.counts(item), { stock, held, sold });
const takeRest = async ({ sku }) => world.api("/orders", { sku, quantity: (await world.counts({ sku })).stock });

async function abandoned(item) {
  const shopper = await world.atPayment(item);
  await world.timeIsUp(shopper);
  await eventually(async () => assert.equal((await world.counts(item)).held, 0));
  return shopper;
}

test("units are held at the checkout, confirmed with the payment, and come back with a return", async () => {
  const shoe = await world.createItem(3);
  const ann = await world.cart(shoe, 3);
  await expectCounts(shoe, 3, 0, 0);
  await ann.checkOut();
  await expectCounts(shoe, 0, 3, 0);
  const { flashstockHeldUntil } = await ann.ask("{ activeOrder { flashstockHeldUntil } }");
  const [hold] = await world.ordersOf(ann);
  assert(Date.parse(flashstockHeldUntil) <= Date.parse(hold.expires_at));
  assert.equal(hold.buyer, (await admin.order(ann.order.id)).customer.id);

  assert.equal((await ann.pay()).state, "PaymentSettled");
  await expectCounts(shoe, 0, 0, 3);

  // Vendure's own count is 0, and the sale is archived. Neither stops the parcel.
  await world.api(`/skus/${shoe.sku}`, { archived: true }, "PATCH");
  const orderLineId = ann.lineOf(shoe);
  const handler = { code: "manual-fulfillment", arguments: [{ name: "method", value: "post" }] };
  const parcel = await admin.send("addFulfillmentToOrder", "FulfillOrderInput", {
    handler,
    lines: [{ orderLineId, quantity: 3 }],
  });
  assert.equal(parcel.__typename, "Fulfillment");
  await world.api(`/skus/${shoe.sku}`, { archived: false }, "PATCH");

  await admin.cancel(ann.order.id, [{ orderLineId, quantity: 1 }]);
  await expectCounts(shoe, 1, 0, 2);
  await admin.send("updateProductVariant", "UpdateProductVariantInput", { id: shoe.id, sku: "renamed" });
  assert.equal((await admin.cancel(ann.order.id)).state, "Cancelled");
  await expectCounts(shoe, 3, 0, 0);
});

test("other variants are left alone, also in a cart with ours", async () => {
  const shoe = await world.createItem(1);
  const socks = await admin.createVariant("socks", { stockOnHand: 3 });
  assert.deepEqual(await world.ordersOf(await world.bought(socks)), []);

  const bob = await world.cart(socks);
  await bob.add(shoe);
  await bob.checkOut();
  await bob.pay();
  assert.deepEqual((await world.ordersOf(bob))[0].items, [{ sku: shoe.sku, quantity: 1, returned: 0 }]);
  assert.equal(await bob.sees(socks), "1");

  const late = await world.cart(socks);
  await world.bought(socks);
  assert.match((await late.checkOut()).refusal, /due to insufficient stock/);
});

test("the stock shown is flashstock's, whatever Vendure counts, tracks or keeps back", async () => {
  const visitor = new Shopper(world.vendure);
  for (const fields of [
    { stockOnHand: 99 },
    { trackInventory: "FALSE" },
    { useGlobalOutOfStockThreshold: false, outOfStockThreshold: 2 },
  ]) {
    const shoe = await world.createItem(2, fields);
    assert.equal(await visitor.sees(shoe), "2");
    const late = await world.cart(shoe);
    await world.bought(shoe, 2);
    await eventually(async () => assert.equal(await visitor.sees(shoe), "0"));
    assert.match((await late.checkOut()).refusal, /^insufficient_stock: /);
  }
});

test("a SKU is flashstock's from the moment it is made, and stays so when it is archived", async () => {
  const hat = await admin.createVariant("hat", { stockOnHand: 50 });
  const ann = await world.cart(hat, 2);
  await world.api("/skus", { sku: "hat", stock: 1 });
  assert.match((await ann.checkOut()).refusal, /^insufficient_stock: /);
  await world.api("/skus/hat", { archived: true }, "PATCH");
  await eventually(async () => assert.equal(await ann.sees(hat), "0"));
  assert.match((await ann.checkOut()).refusal, /^unknown_sku: /);
});

test("a hold follows its cart, and the cart's own units do not count against it", async () => {
  const small = await world.createItem(2);
  const large = await world.createItem(5, { rules: { per_order_limit: 1 } });
  const ann = await world.atPayment(small, 2);
  await ann.move("AddingItems");
  assert.equal((await ann.checkOut()).state, "ArrangingPayment");
  await ann.move("AddingItems");

  assert.equal((await ann.adjust(small, 1)).lines[0].quantity, 1);
  await expectCounts(small, 1, 1, 0);
  await ann.add(large);
  await expectCounts(large, 4, 1, 0);
  assert.equal((await ann.add(large)).refusal, "order_limit_exceeded: The limit is 1 for each order.");
  assert.equal((await ann.adjust(small, 2)).lines[0].quantity, 2);
  await expectCounts(small, 0, 2, 0);
  await ann.remove(small);
  await expectCounts(small, 2, 0, 0);
  await ann.remove(large);
  await expectCounts(large, 5, 0, 0);
  assert.equal((await world.ordersOf(ann)).length, 1);
});

test("nothing is held for a cart that Vendure refuses, or cancels", async () => {
  const shoe = await world.createItem(1);
  const nameless = new Shopper(world.vendure);
  await nameless.add(shoe);
  assert.match((await nameless.checkOut()).refusal, /without Customer details/);
  await expectCounts(shoe, 1, 0, 0);
  await admin.cancel((await world.atPayment(shoe)).order.id);
  await expectCounts(shoe, 1, 0, 0);
});

test("an administrator's draft order meets the same stock", async () => {
  const shoe = await world.createItem(1);
  async function draft(who) {
    const { id } = await admin.ask("mutation { createDraftOrder { id } }");
    const customer = `{ emailAddress: "${who}@example.com", firstName: "${who}", lastName: "Caller" }`;
    await admin.ask(`mutation {
      addItemToDraftOrder(orderId: ${id}, input: { productVariantId: ${shoe.id}, quantity: 1 }) { __typename }
      setCustomerForDraftOrder(orderId: ${id}, input: ${customer}) { __typename }
      setDraftOrderShippingMethod(orderId: ${id}, shippingMethodId: 1) { __typename }
    }`);
    return id;
  }
  const first = await draft("dan");
  const second = await draft("eve");
  await admin.move(first, "ArrangingPayment");
  assert.match((await admin.move(second, "ArrangingPayment")).refusal, /^insufficient_stock: /);
  await admin.send("addManualPaymentToOrder", "ManualPaymentInput", { orderId: first, method: "card", metadata: {} });
  await expectCounts(shoe, 0, 0, 1);
});

test("limits and windows judge the customer, and a refusal carries its code", async () => {
  const shoe = await world.createItem(5, { rules: { per_buyer_limit: 1 } });
  await world.bought(shoe, 1, "ann");
  assert.equal(
    (await (await world.cart(shoe, 1, "ann")).checkOut()).refusal,
    "buyer_limit_reached: The limit is 1 for each customer.",
  );

  const alias = await world.atPayment(shoe, 1, "not-ann");
  await alias.name("ann");
  assert.match((await alias.pay()).refusal, /^buyer_limit_reached: /);
  await expectCounts(shoe, 4, 0, 1);

  const rules = { presale_starts_at: "2020-01-01T00:00:00Z", starts_at: "2099-01-01T00:00:00Z" };
  const ticket = await world.createItem(5, { rules });
  assert.match((await (await world.cart(ticket)).checkOut()).refusal, /^sale_not_started: /);
  await world.bought(ticket, 1, "member-1");

  const odd = await world.createItem(1, { sku: "größe 42/½ {x}: <b>'s" });
  const late = await world.cart(odd);
  await takeRest(odd);
  assert.equal((await late.checkOut()).refusal, `insufficient_stock: There is not enough left of ${odd.sku}.`);
});

test("double clicks hold once and charge once", async () => {
  const shoe = await world.createItem(5);
  const ann = await world.cart(shoe);
  for (const [click, path] of [
    [() => ann.checkOut(), "/orders"],
    [() => ann.pay(), "/charge"],
  ]) {
    const stopped = relay.stop("before", path, ann.order.code);
    const clicks = [click(), click()];
    const { resume } = await stopped;
    await world.oneWaitsForLock().finally(resume);
    await Promise.all(clicks);
  }
  await expectCounts(shoe, 4, 0, 1);
  assert.deepEqual(relay.charges.get(ann.order.code), [10500]);
});

test("a declined card keeps the hold for another try, until the time is up", async () => {
  const shoe = await world.createItem(1);
  const ann = await world.atPayment(shoe);
  assert.equal((await ann.pay({ state: "Declined" })).errorCode, "PAYMENT_DECLINED_ERROR");
  await expectCounts(shoe, 0, 1, 0);
  await world.timeIsUp(ann);
  await eventually(() => expectCounts(shoe, 1, 0, 0));
  assert.deepEqual(await ann.ask("{ activeOrder { flashstockHeldUntil } }"), { flashstockHeldUntil: null });
  assert.equal((await ann.pay({ state: "Authorized" })).state, "PaymentAuthorized");
  await expectCounts(shoe, 0, 0, 1);
});

test("a late payment is declined before the charge if its unit is gone", async () => {
  const shoe = await world.createItem(1);
  const ann = await abandoned(shoe);
  await world.bought(shoe);
  assert.match((await ann.pay()).refusal, /^insufficient_stock: /);
  assert.equal(relay.charges.has(ann.order.code), false);
  await expectCounts(shoe, 0, 0, 1);
});

test("money that was taken elsewhere gets a unit if there is one, and otherwise goes back", async () => {
  const shoe = await world.createItem(1);
  const lucky = await abandoned(shoe);
  const late = await abandoned(shoe);
  const neverHeld = await world.cart(shoe);
  await world.payElsewhere(lucky);
  assert.equal((await admin.order(lucky.order.id)).state, "PaymentSettled");

  for (const shopper of [late, neverHeld]) {
    assert.deepEqual(await world.payElsewhere(shopper), { recorded: true });
    const { state, orderPlacedAt, history } = await admin.order(shopper.order.id);
    assert.deepEqual([state, orderPlacedAt, relay.kept(shopper.order.code)], ["Cancelled", null, 0]);
    assert.match(history.items.find(({ type }) => type === "ORDER_NOTE").data.note, /insufficient_stock.*It was refunded/);
  }
  await expectCounts(shoe, 0, 0, 1);
});

test("a payment for a cart that has grown since goes back when the time is up, or at once if it is late", async () => {
  const shoe = await world.createItem(2);
  const laces = await admin.createVariant("laces", { stockOnHand: 5 });
  async function grown() {
    const shopper = await world.atPayment(shoe);
    await shopper.move("AddingItems");
    await shopper.add(laces);
    await shopper.checkOut();
    return shopper;
  }
  const early = await grown();
  const late = await grown();
  await world.payElsewhere(early);
  assert.equal(relay.kept(early.order.code), 10500);
  await Promise.all([world.timeIsUp(early), world.timeIsUp(late)]);
  await eventually(() => expectCounts(shoe, 2, 0, 0));
  await world.payElsewhere(late);

  for (const { order } of [early, late]) {
    await eventually(async () => {
      const { state, history } = await admin.order(order.id);
      assert.deepEqual([state, relay.kept(order.code)], ["Cancelled", 0]);
      assert.match(history.items.find(({ type }) => type === "ORDER_NOTE").data.note, /payment_incomplete.*It was refunded/);
    }, 15);
  }
});

test("a notice that overlaps its twin leaves the order placed", async () => {
  const shoe = await world.createItem(2);
  const ann = await world.cart(shoe);
  const stopped = relay.stop("before", "/orders", ann.order.code);
  const first = world.payElsewhere(ann);
  const { resume } = await stopped;
  const second = world.notify(ann);
  await world.oneWaitsForLock().finally(resume);
  assert.deepEqual(await Promise.all([first, second]), [{ recorded: true }, { recorded: false }]);
  const { state, payments } = await admin.order(ann.order.id);
  assert.deepEqual([state, payments.length], ["PaymentSettled", 1]);
  await expectCounts(shoe, 1, 0, 1);
});

test("a payment entered by hand for a unit that is gone leaves a refund to complete by hand", async () => {
  const shoe = await world.createItem(1);
  const ann = await abandoned(shoe);
  await takeRest(shoe);
  await admin.send("addManualPaymentToOrder", "ManualPaymentInput", { orderId: ann.order.id, method: "cash", metadata: {} });
  const { state, payments, history } = await admin.order(ann.order.id);
  assert.deepEqual([state, payments[0].refunds], ["Cancelled", [{ state: "Pending" }]]);
  assert.match(history.items.find(({ type }) => type === "ORDER_NOTE").data.note, /Check by hand/);
});

test("a hold that an operator cancels during the charge ends in a refund", async () => {
  const shoe = await world.createItem(2);
  for (const state of ["Settled", "Authorized"]) {
    const ann = await world.atPayment(shoe);
    const stopped = relay.stop("after", "/charge", ann.order.code);
    const paying = ann.pay({ state });
    const { resume } = await stopped;
    await world.api(`/orders/${(await world.ordersOf(ann))[0].id}/cancel`, {});
    resume();
    await paying;
    assert.deepEqual([(await admin.order(ann.order.id)).state, relay.kept(ann.order.code)], ["Cancelled", 0]);
  }
  await expectCounts(shoe, 2, 0, 0);
});

test("a placed order can be modified to fewer of our units, but not to more", async () => {
  const shoe = await world.createItem(5);
  const other = await world.createItem(5);
  const ann = await world.bought(shoe, 2);
  const { id: orderId, payments } = await admin.order(ann.order.id);
  await admin.move(orderId, "Modifying");
  const modify = (changes) => admin.send("modifyOrder", "ModifyOrderInput", { orderId, dryRun: false, ...changes });
  const adjusted = (quantity) => ({ adjustOrderLines: [{ orderLineId: ann.lineOf(shoe), quantity }] });

  await assert.rejects(modify(adjusted(3)), /order_confirmed: /);
  await assert.rejects(modify({ addItems: [{ productVariantId: other.id, quantity: 1 }] }), /order_confirmed: /);
  await modify({ ...adjusted(1), dryRun: true });
  await expectCounts(shoe, 3, 0, 2);
  await modify({ ...adjusted(1), refunds: [{ paymentId: payments[0].id, amount: 10000 }] });
  await expectCounts(shoe, 4, 0, 1);
});

test("bad options are refused at once", () => {
  assert.throws(() => FlashstockPlugin.init({ url: "http://127.0.0.1:1", holdSeconds: "600" }), /holdSeconds/);
  assert.throws(() => FlashstockPlugin.init({ url: "http://127.0.0.1:1", timeoutMs: 0 }), /timeoutMs/);
  assert.throws(() => FlashstockPlugin.init({ url: "http://127.0.0.1:1", passSecret: "short" }), /passSecret/);
});

test("flashstock's books balance", async () => assert.equal((await world.api("/audit")).ok, true));
