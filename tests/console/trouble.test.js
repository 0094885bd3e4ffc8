// A service that wants keys, has lost its lock server, and at last stops.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { after, test } from "node:test";
import { open, press, sees, seesRow, startService, submit } from "./support.js";

const [READ_KEY, ADMIN_KEY] = ["test-key-that-may-read", "test-key-that-may-do-all"];
const deadLockServer = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1").unref();
await once(deadLockServer, "listening");
const service = await startService({
  FLASHSTOCK_READ_KEYS: READ_KEY,
  FLASHSTOCK_ADMIN_KEYS: ADMIN_KEY,
  FLASHSTOCK_LOCK_URLS: `redis://127.0.0.1:${deadLockServer.address().port}`,
});
after(service.stop);

test("it asks for a key to look, and for a better one to change", async (t) => {
  const page = await open(t, service.url);
  const enter = async (reason, Key) => {
    await sees(page.locator("#key-dialog[open]"), reason);
    await submit(page, "Use this key", { Key });
  };
  await enter("This service needs a key", "a-wrong-key");
  await enter("does not know that key", READ_KEY);
  await seesRow(page, "sneaker", "On sale", 100, 0, 0);
  assert.equal(await page.locator("#lab").isVisible(), false);

  await press(page, "Restock sneaker");
  await submit(page, "Restock", { "Units to add": "5" });
  await enter("This needs an admin key", ADMIN_KEY);
  await seesRow(page, "sneaker", "On sale", 105, 0, 0);
  await page.reload();
  await sees(page, "Send the stampede");
});

test("it shows a degraded lock, and says when its figures are stale", async (t) => {
  await service.api("/skus", { sku: "cap", stock: 3 });
  const page = await open(t, service.url);
  await submit(page, "Use this key", { Key: READ_KEY });
  await sees(page, "Degraded");
  await sees(page, "Lock: postgres, as redis is down");
  await seesRow(page, "cap", "On sale", 3, 0, 0);

  await service.stop();
  await sees(page, "Unreachable");
  await sees(page, "Not up to date");
});
