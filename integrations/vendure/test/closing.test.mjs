// A shop that takes payments on a provider's page, and gives `closePayment`.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { eventually, World } from "./world.mjs";

const world = await World.start();
after(() => world.stop());
const admin = await world.openShop({ plugin: { timeoutMs: 60_000, closePayment: true } });
const { relay } = world;

const stateOf = async ({ order }) => (await admin.order(order.id)).state;
const EXITS = { AddingItems: (shopper) => shopper.move("AddingItems"), Cancelled: ({ order }) => admin.cancel(order.id) };

for (const [state, leave] of Object.entries(EXITS)) {
  test(`an order whose payment cannot be closed does not move to ${state}, so the payment gets its units`, async () => {
    const shoe = await world.createItem(1);
    const ann = await world.atPayment(shoe);
    relay.unclosable.add(ann.order.code);
    assert.equal((await leave(ann)).errorCode, "ORDER_STATE_TRANSITION_ERROR");
    await world.payElsewhere(ann);
    assert.deepEqual([await stateOf(ann), (await world.counts(shoe)).sold], ["PaymentSettled", 1]);
  });

  test(`a card is not charged for an order that has just moved to ${state}`, async () => {
    const ann = await world.atPayment(await world.createItem(1));
    const stopped = relay.stop("before", "/close", ann.order.code);
    const leaving = leave(ann);
    const { resume } = await stopped;
    const paying = ann.pay();
    await world.oneWaitsForLock().finally(resume);
    await leaving;
    assert.match((await paying).refusal, /^order_changed: /);
    assert.deepEqual([await stateOf(ann), relay.kept(ann.order.code)], [state, 0]);
  });

  test(`an order that has just been paid does not move to ${state}`, async () => {
    const shoe = await world.createItem(1);
    const ann = await world.atPayment(shoe);
    await world.timeIsUp(ann);
    await eventually(async () => assert.equal((await world.counts(shoe)).held, 0));
    const stopped = relay.stop("before", "/charge", ann.order.code);
    const paying = ann.pay();
    const { resume } = await stopped;
    const leaving = leave(ann);
    await world.oneWaitsForLock().finally(resume);
    await Promise.all([paying, leaving]);
    assert.deepEqual([await stateOf(ann), (await world.counts(shoe)).sold], ["PaymentSettled", 1]);
  });
}

test("a payment that falls short goes back when the time is up, though it cannot be closed", async () => {
  const shoe = await world.createItem(2);
  const ann = await world.atPayment(shoe, 2);
  relay.unclosable.add(ann.order.code);
  await world.payElsewhere(ann);
  await world.timeIsUp(ann);
  await eventually(async () => assert.equal(await stateOf(ann), "Cancelled"), 15);
  assert.deepEqual([relay.kept(ann.order.code), (await world.counts(shoe)).stock], [0, 2]);
});

test("while `closePayment` throws, the hold goes on being extended", async () => {
  const shoe = await world.createItem(1);
  const ann = await world.atPayment(shoe);
  const endOfHold = async () => Date.parse((await world.ordersOf(ann))[0].expires_at);
  const before = await endOfHold();
  relay.unanswered.add(ann.order.code);
  await world.timeIsUp(ann);
  await eventually(async () => assert((await endOfHold()) > before), 15);
  relay.unanswered.clear();
  await eventually(async () => assert.equal((await world.counts(shoe)).stock, 1));
});

// Each payment would also be closed when its ten minutes are up, so the test must end before that.
test("a cancelled sale closes open payments, declines a card and refunds a quicker payment", { timeout: 120_000 }, async () => {
  const ticket = await world.createItem(4, { rules: {} });
  const early = await world.bought(ticket);
  const [open, quicker, byCard] = [await world.atPayment(ticket), await world.atPayment(ticket), await world.atPayment(ticket)];
  relay.unclosable.add(quicker.order.code);
  const closing = relay.stop("before", "/close", open.order.code);
  await world.api(`/sales/${ticket.sale}/cancel`, {});
  (await closing).resume();
  assert.equal((await open.ask("{ activeOrder { flashstockHeldUntil } }")).flashstockHeldUntil, null);

  assert.equal((await byCard.pay()).refusal, "sale_cancelled: The sale has been cancelled.");
  await world.payElsewhere(quicker);
  await eventually(async () => assert.equal(await stateOf(quicker), "Cancelled"), 15);
  assert.deepEqual(
    [relay.kept(quicker.order.code), relay.kept(byCard.order.code), await stateOf(early)],
    [0, 0, "PaymentSettled"],
  );
});

test("a SKU that is only a part shows no stock and cannot be checked out, and a deleted one is Vendure's again", async () => {
  const floor = await world.createItem(5, { stockOnHand: 2 });
  const ann = await world.cart(floor);
  await world.api(`/skus/${floor.sku}`, { part_only: true }, "PATCH");
  await eventually(async () => assert.equal(await ann.sees(floor), "0"), 15);
  assert.match((await ann.checkOut()).refusal, /^part_only: .* is not sold by itself/);

  await world.api(`/skus/${floor.sku}`, undefined, "DELETE");
  await eventually(async () => assert.equal((await ann.checkOut()).state, "ArrangingPayment"), 15);
});
