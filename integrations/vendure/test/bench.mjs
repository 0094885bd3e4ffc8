// One checkout at a time, in turn on a Vendure with the plugin and on one without.

import { World } from "./world.mjs";
import { Shopper } from "./vendure.mjs";

const WARM_UP_PAIRS = 15;
const MEASURED_MS = 45_000;
const STOCK = 1_000_000;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function open(world, database, plugin) {
  const server = {};
  const admin = await world.openShop({ database, plugin, server });
  return { server, variant: await admin.createVariant("runner", { stockOnHand: STOCK }), times: [] };
}

async function checkOut({ server, variant }) {
  const start = performance.now();
  const shopper = await new Shopper(server).fill(variant);
  await shopper.checkOut();
  const { state } = await shopper.pay();
  if (state !== "PaymentSettled") throw new Error("a checkout failed");
  return performance.now() - start;
}

const world = await World.start();
try {
  await world.api("/sales", { sale: "drop", per_buyer_limit: 1 });
  await world.api("/skus", { sku: "runner", stock: STOCK, sale: "drop" });
  const [plain, guarded] = await Promise.all([open(world, "plain", null), open(world, "guarded", { url: world.flashstock.url })]);
  for (let pair = 0; pair < WARM_UP_PAIRS; pair++) await Promise.all([checkOut(plain), checkOut(guarded)]);

  const deadline = performance.now() + MEASURED_MS;
  for (let pair = 0; performance.now() < deadline; pair++) {
    for (const shop of pair % 2 ? [plain, guarded] : [guarded, plain]) shop.times.push(await checkOut(shop));
  }
  const pairs = plain.times.length;
  if ((await world.counts({ sku: "runner" })).sold !== WARM_UP_PAIRS + pairs) throw new Error("flashstock missed a checkout");

  const added = guarded.times.map((ms, pair) => ms - plain.times[pair]);
  const margin = 2 * Math.sqrt(mean(added.map((ms) => (ms - mean(added)) ** 2)) / (pairs - 1));
  const percent = (ms) => `${((100 * ms) / mean(plain.times)).toFixed(1)}%`;
  for (const [name, { times }] of [
    ["without", plain],
    ["with", guarded],
  ]) {
    console.log(`${name} the plugin: mean ${mean(times).toFixed(1)} ms, median ${median(times).toFixed(1)} ms`);
  }
  console.log(`added: ${percent(mean(added))} ± ${percent(margin)} (two standard errors), over ${pairs} pairs`);
} finally {
  await world.stop();
}
