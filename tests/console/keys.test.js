// Each kind of key, on a service whose lock server and webhook endpoint are down.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import {
  accessibilityFaults,
  button,
  card,
  dialog,
  fill,
  follow,
  open,
  photograph,
  press,
  sees,
  seesFault,
  submit,
} from "./browser.js";
import { startService } from "./service.js";

const [READ, SHOP, ADMIN] = ["read", "order", "do-all"].map((verb) => `test-key-that-may-${verb}`);
const dead = createServer((socket) => socket.destroy())
  .listen(0, "127.0.0.1")
  .unref();
await once(dead, "listening");
const { api, url } = await startService({
  FLASHSTOCK_READ_KEYS: READ,
  FLASHSTOCK_SHOP_KEYS: SHOP,
  FLASHSTOCK_ADMIN_KEYS: `night shift: ${ADMIN}`,
  FLASHSTOCK_LOCK_URLS: `redis://127.0.0.1:${dead.address().port}`,
  FLASHSTOCK_WEBHOOK_URL: `http://127.0.0.1:${dead.address().port}/`,
  FLASHSTOCK_WEBHOOK_SECRETS: `whsec_${btoa("a secret of 24 bytes or more")}`,
});

async function enter(page, Key) {
  await fill(page, { Key });
  await press(page, "Use this key");
}

test("each key shows its role and its limits, a wrong one replaces none, and forgetting clears the page", async (t) => {
  const { id } = await api("/orders", { sku: "sneaker", buyer: "ann", hold_seconds: 600 });
  const page = await open(t, `${url}/#/orders/${id}`);
  await enter(page, "a-wrong-key");
  await seesFault(page, "Key", "does not know this key");
  await photograph(page, "key");
  assert.deepEqual(await accessibilityFaults(page), []);
  await enter(page, ` ${READ} `);
  await sees(page, "This read key can look and export.");
  await button(page, "Confirm").and(page.getByTitle("Needs a key with the shop role")).click({ force: true });
  assert.equal(await dialog(page).count(), 0);
  await photograph(page, "read key");

  await press(page, "Key: read");
  await submit(page, "Use this key", { "Another key": "a-mistyped-admin-key" });
  await seesFault(page, "Another key", "does not know this key");
  await page.reload();
  await press(page, "Key: read");
  await submit(page, "Use this key", { "Another key": SHOP });
  await press(page, "Confirm");
  await submit(page, "Confirm the order");
  await sees(page, "The order is confirmed.");
  await follow(page, "sneaker");
  await button(page, "Change stock").and(page.getByTitle("Needs a key with the admin role")).waitFor();

  await press(page, "Key: shop");
  await submit(page, "Use this key", { "Another key": ADMIN });
  await press(page, "Change stock");
  await submit(page, "Change the stock", { Units: "5" });
  await sees(card(page, "Stock changes").getByRole("row", { name: "+5" }), "night shift");

  await press(page, "Key: admin");
  await press(page, "Forget this key");
  await sees(page, "Enter your key");
  assert.doesNotMatch(await page.locator("body").textContent(), /\bann\b|sneaker/);
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("the system page shows a lock that is down and a webhook that fails, which can be moved", async (t) => {
  const page = await open(t, `${url}/#/system`);
  await enter(page, ADMIN);
  await sees(page, "Degraded");
  await sees(page, "postgres, as redis is down");
  await sees(page, "Failing");
  await photograph(page, "system degraded");
  const [{ id }] = (await api("/events?last=1")).events;
  await press(page, "Retry or move default");
  await submit(page, "Send from there", { "Another event": true, "After this event": "999" });
  await seesFault(page, "After this event", "past the newest event");
  await submit(page, "Send from there", { "After this event": id });
  await sees(page, `goes on after event ${id}`);
  assert.equal((await api("/webhooks")).webhooks[0].moved_by, "night shift");
});
