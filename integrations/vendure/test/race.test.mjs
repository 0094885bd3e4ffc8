import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Shopper } from "./vendure.mjs";
import { end, World } from "./world.mjs";

const CARTS = 200;
const UNITS = 20;

const world = await World.start();
after(() => world.stop());

// The carts are filled once, and each race gets a copy of that database.
await world.openShop({ database: "plain", plugin: null });
const shoe = await world.createItem(UNITS, { stockOnHand: UNITS });
const carts = await Promise.all(Array.from({ length: CARTS }, () => world.cart(shoe)));
await end(world.vendure.child, "SIGKILL");
await world.sql(null, "CREATE DATABASE guarded TEMPLATE plain");
const [plain, guarded] = await Promise.all([
  world.startVendure({ database: "plain", plugin: null, synchronize: false, server: {} }),
  world.startVendure({ database: "guarded", server: {} }),
]);

async function race(server, database) {
  world.relay.charges.clear();
  const answers = await Promise.all(
    carts.map(async ({ token }) => {
      const shopper = new Shopper(server, token);
      const moved = await shopper.checkOut();
      return moved.errorCode ? moved : shopper.pay();
    }),
  );
  const { rowCount: settled } = await world.sql(database, `SELECT FROM "order" WHERE state = 'PaymentSettled'`);
  const charged = [...world.relay.charges.values()].flat().length;
  return { charged, settled, refusals: answers.flatMap(({ refusal }) => refusal ?? []) };
}

test("without the plugin, 200 carts for 20 units oversell", async (t) => {
  const { charged, settled } = await race(plain, "plain");
  t.diagnostic(`${charged} charged, ${settled} settled`);
  assert(charged > UNITS && settled > UNITS);
});

test("with it, exactly 20 are charged and settled", async () => {
  const { charged, settled, refusals } = await race(guarded, "guarded");
  assert.deepEqual({ charged, settled, refunded: world.relay.refunds.size }, { charged: UNITS, settled: UNITS, refunded: 0 });
  assert.equal(refusals.filter((refusal) => refusal.startsWith("insufficient_stock: ")).length, CARTS - UNITS);
  assert.deepEqual(await world.counts(shoe), { stock: 0, held: 0, sold: UNITS });
  assert.equal((await world.api("/audit")).ok, true);
});
