// What an operator does on the day of a drop.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, open, press, sees, seesRow, startService, submit } from "./support.js";

const service = await startService();
const { api, url } = service;
after(service.stop);

test("a sale is created, stocked, watched, paused and restocked", async (t) => {
  const page = await open(t, url, { timezoneId: "Asia/Tokyo" });
  await sees(page, "Healthy");
  await sees(page, "Lock: redis");
  await sees(page, "Every unit is accounted for");

  await press(page, "New sale");
  await submit(page, "Create the sale", { Name: "spring/1", "Units per buyer": "3", Ends: "2099-01-01T09:00" });
  await page.getByRole("heading", { name: "spring/1" }).waitFor();
  const sale = await api("/sales/spring%2F1");
  assert.deepEqual([sale.per_buyer_limit, Date.parse(sale.ends_at)], [3, Date.UTC(2099, 0)]);

  await press(page, "New SKU");
  await submit(page, "Create the SKU", { SKU: "0042", Stock: "10" });
  await seesRow(page, "0042", "On sale", 10, 0, 0);
  await api("/orders", { sku: "0042", quantity: 3, buyer: "ann" });
  await api("/orders", { sku: "0042", quantity: 2, buyer: "bo", hold_seconds: 600 });
  await seesRow(page, "0042", "On sale", 5, 2, 3);
  await seesRow(page, "spring/1", "On sale", 5, 2, 3);
  await sees(page.locator("#events"), "order.held 2 × 0042");
  // Five units on a scale of ten.
  await page.locator('#stock-chart .line[d$="100,50"]').waitFor({ state: "attached" });

  await press(page, "Pause spring/1");
  await seesRow(page, "0042", "Paused", 5, 2, 3);
  await press(page, "Restock 0042");
  await submit(page, "Restock", { "Units to add": "-6" });
  await page.locator("#restock-dialog .error", { hasText: "0042" }).waitFor();
  await submit(page, "Restock", { "Units to add": "20", Reason: "second pallet" });
  await sees(page.locator("#events"), "stock.adjusted 0042 +20, second pallet");
  await press(page, "Resume spring/1");
  await seesRow(page, "0042", "On sale", 25, 2, 3);
});

test("a restock whose answer was lost is not added twice", async (t) => {
  await api("/skus", { sku: "cap", stock: 1 });
  const page = await open(t, url);
  await page.route("**/adjustments", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, "Restock cap");
  await submit(page, "Restock", { "Units to add": "5" });
  await sees(page, "may or may not have been made");
  await submit(page, "Restock", {});
  await sees(page, "cap now has 6 in stock");
});

test("an order is found by its id, reference or buyer", async (t) => {
  const { id } = await api("/orders", { sku: "sneaker", quantity: 2, buyer: "cy", reference: "cart 9&1" });
  const page = await open(t, url);
  async function find(query, expected) {
    await page.getByLabel("Order id, reference or buyer").fill(query);
    await press(page, "Find");
    await sees(page.locator("#found"), expected);
  }
  for (const query of [id, "cart 9&1", "cy"]) {
    await find(crypto.randomUUID(), "No order has that");
    await find(query, id);
  }
  await sees(page.locator("#found"), "2 × sneaker");
});

test("names that look like HTML stay text, and long ones fit a phone", async (t) => {
  const [sku, sale] = ['<img src=x onerror="alert(1)">', "</a><script>alert(2)</script>"];
  await api("/sales", { sale });
  await api("/skus", { sku, stock: 4, sale });
  await api("/skus", { sku: "W".repeat(128), stock: 1e12 });
  await api("/orders", { sku, buyer: "<i>dee</i>" });

  const page = await open(t, url, { viewport: PHONE, colorScheme: "dark" });
  await seesRow(page, sale, "On sale", 3, 0, 1);
  await press(page, `Restock ${sku}`);
  await submit(page, "Restock", { "Units to add": "1", Reason: "<u>found</u>" });
  await seesRow(page, sku, "On sale", 4, 0, 1);
  await sees(page.locator("#events"), "<u>found</u>");
  await page.locator("#events").getByRole("button").first().click();
  await sees(page.locator("#found"), "<i>dee</i>");

  assert.equal(await page.locator("main :is(img, script, i, u)").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
});

test("the browser itself refuses a string as markup", async (t) => {
  const page = await open(t, url);
  const { headers } = await fetch(url);
  assert.match(headers.get("Content-Security-Policy"), /^default-src 'none'; script-src 'self';/);
  page.removeAllListeners("console");
  await assert.rejects(page.evaluate(() => (document.body.innerHTML = "<b>")), /TrustedHTML/);
});

test("a stampede oversells the textbook strategy and not flashstock", async (t) => {
  const before = await api("/totals");
  const page = await open(t, url);
  await page.getByLabel("Strategy").selectOption("read-subtract-write");
  await press(page, "Send the stampede");
  const [textbook, real] = [0, 1].map((index) => page.locator("#lab .result").nth(index));
  await sees(real, "Exact");
  await sees(textbook, /Oversold by \d+/);
  const [left, right] = [await textbook.boundingBox(), await real.boundingBox()];
  assert(left.y === right.y && left.x < right.x, "they stand side by side");
  assert.equal((await api("/totals")).supplied, before.supplied);
});

test("a large catalogue is paged and searched, never loaded whole", async (t) => {
  const count = Number(process.env.CONSOLE_SKUS ?? 2000);
  const skus = Array.from({ length: count }, (_, index) => `part-${String(index).padStart(6, "0")}`);
  await service.importList(`sku,stock\n${skus.join(",7\n")},7\n`);
  const page = await open(t, url);
  const panel = page.locator("#skus");

  await page.getByLabel("SKU starts with").fill("part-");
  await seesRow(page, skus[19], "On sale", 7, 0, 0);
  await press(panel, "Next");
  await seesRow(page, skus[39], "On sale", 7, 0, 0);
  assert.equal(await panel.locator("tbody tr").count(), 20);
  await press(panel, "Previous");
  await seesRow(page, skus[0], "On sale", 7, 0, 0);
  await page.getByLabel("SKU starts with").fill(skus.at(-1));
  await seesRow(page, skus.at(-1), "On sale", 7, 0, 0);
  await page.getByLabel("SKU starts with").fill("part-%");
  await sees(panel, "No SKU starts with that");
});

test("the API's docs render with nothing from elsewhere", async (t) => {
  const page = await open(t, url);
  await page.getByRole("link", { name: "API" }).click();
  await page.locator('.opblock-post [data-path="/orders"]').click();
  await sees(page, "insufficient_stock");
});
