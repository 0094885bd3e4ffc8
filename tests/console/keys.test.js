// Each kind of key, on a service whose lock server is down.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { button, card, dialog, enterKey, follow, inspect, open, photograph, press, sees, seesFault, submit } from "./browser.js";
import { startService } from "./service.js";

const [READ, SHOP, ADMIN] = ["read", "order", "do-all"].map((verb) => `test-key-that-may-${verb}`);
const dead = createServer((socket) => socket.destroy())
  .listen(0, "127.0.0.1")
  .unref();
await once(dead, "listening");
const { api, url } = await startService({
  FLASHSTOCK_READ_KEYS: READ,
  FLASHSTOCK_SHOP_KEYS: `help desk: ${SHOP}`,
  FLASHSTOCK_ADMIN_KEYS: `night shift: ${ADMIN}`,
  FLASHSTOCK_LOCK_URLS: `redis://127.0.0.1:${dead.address().port}`,
});

test("each key shows its role and its limits, a wrong one replaces none, and forgetting clears the page", async (t) => {
  const { id } = await api("/orders", { sku: "sneaker", buyer: "ann", hold_seconds: 600 });
  const page = await open(t, `${url}/#/orders/${id}`);
  await enterKey(page, "a-wrong-key");
  await seesFault(page, "Key", "does not know this key");
  await inspect(page, "key");
  await enterKey(page, ` ${READ} `);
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
  await sees(card(page, "Timeline").getByRole("listitem").first(), "by night shift");
  await sees(card(page, "Timeline").getByRole("listitem").nth(1), "by help desk");
  await press(page, "Transfer");
  await submit(page, "Transfer it", { "New buyer": "bo" });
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
  assert.doesNotMatch(await page.locator("body").textContent(), /\b(ann|bo)\b|sneaker/);
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("the system page shows a lock that is down", async (t) => {
  const page = await open(t, `${url}/#/system`);
  await enterKey(page, READ);
  await sees(page, "Degraded");
  await sees(page, "postgres, as redis is down");
});
