// The console behind a proxy, and beside a webhook endpoint that fails.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  card,
  dialog,
  download,
  enterKey,
  follow,
  inspect,
  open,
  press,
  row,
  sees,
  seesFault,
  seesFigure,
  standing,
  submit,
  textOf,
} from "./browser.js";
import { startEndpoint, startNginx, startRelay } from "./servers.js";
import { startService } from "./service.js";

const KEY = "test-key-that-may-do-all";
const endpoint = await startEndpoint();
const { api, url, startInstance } = await startService({
  FLASHSTOCK_ADMIN_KEYS: `night shift: ${KEY}`,
  FLASHSTOCK_WEBHOOK_URL: endpoint.url,
  FLASHSTOCK_WEBHOOK_SECRETS: `whsec_${btoa("a secret of 24 bytes or more")}`,
  FLASHSTOCK_WEBHOOK_TIMEOUT_MS: "600000",
});

test("a webhook in trouble shows on every page, keeps its place on a retry, and works only once it has delivered", async (t) => {
  const webhook = async () => (await api("/webhooks")).webhooks[0];
  await api("/sales", { sale: "soon", starts_at: "2099-01-01T00:00:00Z" });
  const page = await open(t, `${url}/#/sales/soon`);
  await enterKey(page, KEY);
  await sees(standing(page), "Healthy");
  endpoint.status = 410;
  await api("/orders", { sku: "sneaker" });
  await sees(standing(page), "Webhook trouble");
  await sees(card(page, "Sale soon"), "The webhook “default” is switched off");
  await follow(page, "See the webhooks");
  await sees(row(page, "default"), "until you retry or move it");
  await inspect(page, "webhook off");

  const { after } = await webhook();
  endpoint.status = undefined;
  await press(page, "Retry default");
  await sees(row(page, "default"), "Failing");
  assert.equal((await webhook()).after, after);

  await press(page, "Move default");
  await submit(page, "Send from there", { "After this event": "999" });
  await seesFault(page, "After this event", "past the newest event");
  await submit(page, "Send from there", { "After this event": after });
  await sees(row(page, "default"), "Awaiting a delivery");
  assert.equal((await webhook()).moved_by, "night shift");

  endpoint.status = 204;
  for (const answer of endpoint.waiting) answer.writeHead(204).end();
  await sees(row(page, "default"), "Working");
  await sees(standing(page), "Healthy");
  assert.equal(await button(page, "Retry default").count(), 0);

  endpoint.server.close().closeAllConnections();
  await api("/orders", { sku: "sneaker" });
  await sees(row(page, "default"), "Connection refused");
  assert.doesNotMatch(await textOf(page), /os error/);
});

test("an export that is cut midway saves no file, and the next try saves all of it", async (t) => {
  await api("/skus", { sku: "many", stock: 1200 });
  for (let batch = 0; batch < 2; batch++) await api("/orders/batch", { orders: Array(600).fill({ sku: "many" }) });
  const relay = await startRelay(t, url);
  const page = await open(t, `${relay.url}/#/skus/many`);
  const files = [];
  page.on("download", (file) => files.push(file.suggestedFilename()));
  await enterKey(page, KEY);
  await press(page, "Export");
  await submit(page, "Export");
  await sees(dialog(page), /rows so far/);
  relay.cut();
  await sees(dialog(page), "The export broke off, so no file was saved.");

  relay.cuts = false;
  await download(page, () => submit(page, "Export"));
  await sees(page, "with 1,200 rows");
  assert.deepEqual(files, ["orders-many-all.csv"]);
});

test("behind nginx it works through both instances, with odd names too, and goes on when one dies", async (t) => {
  const instances = await Promise.all([startInstance(t), startInstance(t)]);
  const page = await open(t, `${await startNginx(t, instances)}/#/skus`);
  const answered = new Set();
  page.on("response", (response) => answered.add(response.headers()["x-instance"]));
  await enterKey(page, KEY);
  await press(page, "New SKU");
  await submit(page, "Create the SKU", { Name: "a//b/../c 100%", Stock: "5" });
  await follow(page, "a//b/../c 100%");
  await press(page, "Change stock");
  await submit(page, "Change the stock", { Units: "5" });
  await seesFigure(page, "In stock", "10");
  assert(
    instances.every(({ address }) => answered.has(address)),
    [...answered].join(),
  );

  await instances[0].kill();
  await press(page, "Place an order");
  await submit(page, "Place the order", { Units: "3" });
  await sees(card(page, "Timeline"), "by night shift");
  await follow(page, "Orders");
  await press(page, "Export");
  assert.match(await download(page, () => submit(page, "Export")), /,a\/\/b\/\.\.\/c 100%,,3,/);
  await sees(standing(page), "Healthy");

  await instances[1].kill();
  await sees(standing(page), "Not answering");
});
