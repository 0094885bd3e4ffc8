// Whatever the buyer or their connection does, nothing is lost and nothing is doubled.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, holdBack, press, sees } from "../console/browser.js";
import { api, createSale } from "./host.js";
import { choose, device, inSeconds, nudge, reaches, tab } from "./page.js";

// With room under the limit, only the widget keeps a second hold from being made.
const ROOMY = { per_buyer_limit: 5 };
const isPurchase = (request) => request.method() === "POST" && request.url().endsWith("/orders");
const atCheckout = (page) => page.waitForURL(/\/pay\?from=drop&order=/);
const statuses = async (sale) => (await sale.orders()).map(({ status }) => status);

test("a double click makes one hold, and Back and a reload find it", async (test) => {
  const drop = await createSale(ROOMY);
  const page = await tab(await device(test), drop.page("ann"));
  await choose(page, "EU 41");
  await page.getByLabel("Quantity").selectOption("3");
  await button(page, "Buy now").dblclick();
  await atCheckout(page);
  const orders = await drop.orders();
  assert.deepEqual(
    orders.map(({ id }) => id),
    [new URL(page.url()).searchParams.get("order")],
  );

  await page.goBack();
  await sees(page, "3 × EU 41");
  await page.reload();
  await press(page, "Go to checkout");
  await atCheckout(page);
  assert.deepEqual(await drop.orders(), orders);
});

test("two tabs and another device that buy at once make one hold", async (test) => {
  const drop = await createSale(ROOMY);
  const laptop = await device(test);
  const pages = [
    await tab(laptop, drop.page("ann")),
    await tab(laptop, drop.page("ann")),
    await tab(await device(test), drop.page("ann")),
  ];
  const releases = [];
  for (const [index, page] of pages.entries()) {
    await page.evaluate(() => addEventListener("flashstock-checkout", (event) => event.preventDefault()));
    releases.push(await holdBack(page, isPurchase));
    await choose(page, index === 0 ? "EU 40" : "EU 41");
    await press(page, "Buy now");
  }
  for (const release of releases) release();
  for (const page of pages) await reaches(page, "held");
  assert.deepEqual(await statuses(drop), ["held"]);
});

test("a purchase whose answer is lost, while the connection is down for a while, is made once", async (test) => {
  const drop = await createSale(ROOMY);
  const context = await device(test);
  const page = await tab(context, drop.page("ann"));
  await choose(page, "EU 40");
  let isDown = true;
  await page.route("**", async (route) => {
    if (!isDown) return route.fallback();
    if (isPurchase(route.request())) await route.fetch();
    return route.abort();
  });
  await press(page, "Buy now");
  await sees(page, "Reconnecting");
  isDown = false;
  await atCheckout(page);
  assert.deepEqual(await statuses(drop), ["held"]);
});

test("a buyer whose hold has lapsed is told so, and can buy again, where storage is forbidden too", async (test) => {
  const drop = await createSale({ hold_seconds: 1 });
  const context = await device(test);
  const page = await tab(context, drop.page("ann"));
  await choose(page, "EU 40");
  await press(page, "Buy now");
  await atCheckout(page);
  await page.goBack();
  await sees(page, "Your reservation has ended");

  await drop.change({ hold_seconds: 600 });
  await context.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => JSON.parse("forbidden") }));
  await page.reload();
  await choose(page, "EU 40");
  await press(page, "Buy now");
  await atCheckout(page);
  assert.equal((await statuses(drop)).filter((status) => status === "held").length, 1);
  assert.equal((await drop.orders()).length, 2);
});

test("a hold is changed and given up, and a second tab follows", async (test) => {
  const drop = await createSale();
  await drop.hold("ann");
  const context = await device(test);
  const other = await tab(context, drop.page("ann"));
  const page = await tab(context, drop.page("ann"));
  await press(page, "Change");
  await choose(page, "EU 41");
  await press(page, "Save change");
  await sees(other, "1 × EU 41");
  await button(page, "Give it up").dblclick();
  await sees(page, "Are you sure?");
  assert.deepEqual(await statuses(drop), ["held"]);
  await press(page, "Yes, give it up");
  await reaches(page, "on_sale");
  await reaches(other, "on_sale");
  assert.deepEqual(await statuses(drop), ["cancelled"]);
});

test("a buyer who is beaten to the last pair is told, and the page hears of it", async (test) => {
  const drop = await createSale({}, [1, 1]);
  const page = await tab(await device(test), drop.page("ann"));
  await page.evaluate(() => addEventListener("flashstock-refusal", ({ detail }) => (document.title = detail.problem.code)));
  await press(page, "Buy now");
  await sees(page, "Choose a size first");
  const release = await holdBack(page, isPurchase);
  await choose(page, "EU 40");
  await press(page, "Buy now");
  await drop.hold("bob");
  release();
  await sees(page.getByRole("alert"), "somebody was quicker");
  assert.equal(await page.title(), "insufficient_stock");
});

test("a buyer who meets a line joins it, keeps their place through a change, and can leave", async (test) => {
  const line = await createSale({ waitlist: { offer_seconds: 600, max_offers: 1 } });
  const page = await tab(await device(test), line.page("ann"));
  await choose(page, "EU 40");
  // The line forms before the page hears of it.
  await page.route("**/stock", (route) => route.abort());
  await line.join("bob");
  await line.join("cat");
  await button(page, "Buy now").dblclick();
  await reaches(page, "waiting");
  await page.unrouteAll();
  await press(page, "Change");
  await choose(page, "EU 41");
  await press(page, "Save change");
  await sees(page, "1 × EU 41");
  await page.reload();
  await press(page, "Leave the line");
  await press(page, "Yes, give it up");
  await reaches(page, "on_sale");
  const entries = (await line.entries()).filter(({ buyer }) => buyer === "ann");
  assert.deepEqual(
    entries.map(({ sku, status }) => [sku, status]),
    [[line.skus[1], "cancelled"]],
  );
});

test("a member's pass buys in the presale, and a new pass takes over in place", async (test) => {
  const drop = await createSale({ presale_starts_at: inSeconds(-60), starts_at: inSeconds(3600) });
  const page = await tab(await device(test), drop.page("ann"));
  await reaches(page, "upcoming");
  await page
    .locator("flashstock-sale")
    .evaluate((sale, pass) => sale.setAttribute("pass", pass), drop.pass("ann", { presale: true }));
  await reaches(page, "on_sale");
  await choose(page, "EU 40");
  await press(page, "Buy now");
  await atCheckout(page);
});

test("a buyer whose hold lapsed, and who then bought elsewhere, is told that it is theirs", async (test) => {
  const drop = await createSale();
  const { id } = await drop.hold("ann");
  const page = await tab(await device(test), drop.page("ann"));
  await reaches(page, "held");
  await api(`/orders/${id}/cancel`, {});
  await api("/orders", { buyer: "ann", sku: drop.skus[0] });
  await nudge(page);
  await reaches(page, "bought");
});
