// Double clicks, lost answers, and a service that is slow or frozen.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  card,
  dialog,
  fill,
  follow,
  holdBack,
  loseAnswer,
  open,
  press,
  sees,
  seesFigure,
  standing,
  submit,
} from "./browser.js";
import { startService } from "./service.js";

const { api, url, begin, freeze, thaw } = await startService();

const stockOf = async (sku) => (await api(`/skus/${sku}`)).stock;

/** Stops the page's clock, so that no machine is too slow for what follows. */
const stopClock = async (page) => page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);

test("two clicks on Pause, 300 ms apart, pause the sale", async (t) => {
  await api("/sales", { sale: "twice" });
  const page = await open(t, `${url}/#/sales/twice`, { fakeClock: true });
  const patches = [];
  page.on("request", (request) => request.method() === "PATCH" && patches.push(request.postData()));
  await button(page, "Pause").waitFor();
  await stopClock(page);
  await button(page, "Pause").dblclick();
  await button(page, "Resume").waitFor();
  await page.clock.runFor(300);
  await button(page, "Resume").click({ force: true });
  await page.clock.resume();
  await press(page, "Edit the rules");
  assert.deepEqual(patches, ['{"paused":true}']);
});

test("a restock whose answer was lost is added once: changed, or sent again after a reload", async (t) => {
  await api("/skus", { sku: "cap", stock: 1 });
  const page = await open(t, `${url}/#/skus/cap`);
  const tryAndLose = async () => {
    await loseAnswer(page, "**/adjustments");
    await press(page, "Change stock");
    await submit(page, "Change the stock", { Units: "5" });
    await sees(page, "may or may not have been done");
  };
  await tryAndLose();
  await submit(page, "Change the stock", { Reason: "pallet" });
  await sees(dialog(page), "The first try worked: “Add 5 to cap”. This one differs");
  assert.equal(await stockOf("cap"), 6);
  await press(page, "Close");

  await tryAndLose();
  await page.reload();
  await sees(page.getByRole("alert"), "Add 5 to cap: No answer came");
  await press(page, "Change stock");
  await sees(dialog(page), "An earlier try got no answer");
  await submit(page, "Change the stock", { Units: "5" });
  await sees(page, "The first try worked");
  assert.equal(await stockOf("cap"), 11);
});

test("an order, a return and a new SKU whose answers were lost are each made once", async (t) => {
  await api("/skus", { sku: "pin", stock: 9 });
  const page = await open(t, `${url}/#/skus/pin`);
  async function twice(pattern, opener, verb, fields) {
    await loseAnswer(page, pattern);
    await press(page, opener);
    await submit(page, verb, fields);
    await sees(dialog(page), "may or may not have been done");
    await submit(page, verb);
    await sees(page, /first try worked/);
  }
  await twice("**/orders", "Place an order", "Place the order", { Units: "4" });
  await card(page, "Orders").locator("a.id").click();
  await twice("**/returns", "Take a return", "Take the return", { pin: "1" });
  assert.equal(await stockOf("pin"), 6);
  await follow(page, "SKUs");
  await twice("**/skus", "New SKU", "Create the SKU", { Name: "badge", Stock: "2" });
});

test("a return that a colleague has recorded is not recorded again, even in the same moment", async (t) => {
  await api("/skus", { sku: "mug", stock: 9 });
  const { id } = await api("/orders", { sku: "mug", quantity: 5 });
  const pages = await Promise.all([0, 1].map(() => open(t, `${url}/#/orders/${id}`)));
  const [first, second] = pages;
  const openForms = () => Promise.all(pages.map((page) => press(page, "Take a return")));
  await openForms();
  await submit(first, "Take the return", { mug: "1" });
  await sees(first, "Took back 1 × mug.");
  await submit(second, "Take the return", { mug: "1" });
  await sees(dialog(second), "It now has 4 × mug");
  await press(second, "Close");

  await sees(second, "Partly returned");
  await openForms();
  const release = await holdBack(second, (request) => request.url().endsWith("/returns"));
  await Promise.all([second.waitForRequest("**/returns"), submit(second, "Take the return", { mug: "2" })]);
  await submit(first, "Take the return", { mug: "2" });
  await sees(first, "Took back 2 × mug.");
  release();
  await sees(dialog(second), "Somebody has just done this too");
  assert.equal(await stockOf("mug"), 7);
});

test("neither an amendment nor a confirm passes over a change that came while its form was open", async (t) => {
  await api("/skus", { sku: "scarf", stock: 9 });
  const { id } = await api("/orders", { sku: "scarf", hold_seconds: 600 });
  const page = await open(t, `${url}/#/orders/${id}`);
  await press(page, "Change items");
  await api(`/orders/${id}/amend`, { items: [{ sku: "scarf", quantity: 3 }] });
  await submit(page, "Change the items", { Units: "2" });
  await sees(dialog(page), "since you opened this");
  assert.equal(await stockOf("scarf"), 6);

  await press(page, "Close");
  await sees(card(page, "Items"), /^3$/);
  await press(page, "Confirm");
  await api(`/orders/${id}/amend`, { items: [{ sku: "scarf", quantity: 4 }] });
  await submit(page, "Confirm the order");
  await sees(dialog(page), "so it was not confirmed");
});

test("a slow answer belongs to its own request, and its failure stays until it is read", async (t) => {
  for (const sku of ["slow", "other"]) await api("/skus", { sku, stock: 1 });
  const page = await open(t, `${url}/#/skus`, { fakeClock: true });
  let release = await holdBack(page, (request) => request.url().endsWith("/slow/adjustments"));
  await press(page, "Change stock of slow");
  await submit(page, "Change the stock", { Units: "5" });
  await press(page, "Close");
  await sees(page, "Add 5 to slow: sent, and still waiting");
  await press(page, "Change stock of other");
  await fill(page, { Units: "70" });
  release();
  await sees(page, "“slow” now has 6 in stock.");
  await submit(page, "Change the stock");
  await sees(page, "“other” now has 71 in stock.");

  release = await holdBack(page, (request) => request.url().endsWith("/slow/adjustments"));
  await press(page, "Change stock of slow");
  await submit(page, "Change the stock", { "Take units off": true, Units: "9" });
  await press(page, "Close");
  await follow(page, "Orders");
  release();
  const failure = page.getByRole("alert").filter({ hasText: "Take 9 off slow: “slow” has 6 in stock" });
  await failure.waitFor();
  await page.clock.fastForward(600_000);
  await follow(page, "System");
  await press(failure, "Dismiss");
  await failure.waitFor({ state: "detached" });
});

test("a frozen service shows within 10 s, and all of the page recovers with it", async (t) => {
  const page = await open(t, `${url}/#/system`, { fakeClock: true });
  await sees(standing(page), "Healthy");
  await sees(card(page, "Webhooks"), "None is set");
  await stopClock(page);
  freeze();
  t.after(thaw);
  await press(page, "Run the audit");
  await page.clock.runFor(10_000);
  assert.equal(await standing(page).textContent(), "Not answering");
  assert.match(await card(page, "Webhooks").textContent(), /Not up to date: as of \d\d:\d\d:\d\d CES?T/);

  await page.clock.runFor(55_000);
  thaw();
  await sees(page, "Every unit is accounted for");
  await page.clock.resume();
  await sees(standing(page), "Healthy");
  assert.doesNotMatch(await page.getByRole("main").textContent(), /up to date/);
});

test("it is not healthy while /readyz answers and the figures do not", async (t) => {
  const page = await open(t, `${url}/#/skus/sneaker`);
  await seesFigure(page, "In stock", "100");
  const commit = await begin("LOCK TABLE stock");
  await sees(standing(page), "Not up to date");
  await commit();
  await sees(standing(page), "Healthy");
});

test("no audit runs unasked, and a failed one lists every finding", async (t) => {
  for (let count = 0; count < 12; count++) await api("/skus", { sku: `hurt-${count}`, stock: 1 });
  await (
    await begin("UPDATE stock SET stock = 2 WHERE sku LIKE 'hurt-%'")
  )();
  const page = await open(t, `${url}/#/skus`);
  const audits = [];
  page.on("request", (request) => request.url().endsWith("/audit") && audits.push(request));
  await page.reload();
  await follow(page, "Overview");
  await follow(page, "System");
  await sees(page, "None is set");
  assert.equal(audits.length, 0);
  await press(page, "Run the audit");
  await sees(page, "12 problems found");
  assert.equal(await card(page, "Audit").getByRole("link", { name: "hurt-" }).count(), 12);
});
