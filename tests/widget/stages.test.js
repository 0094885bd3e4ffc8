// Every stage: what it says, what can still be done, and that it suits a phone and a screen reader.

import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityFaults, DESK, PHONE, press, sees } from "../console/browser.js";
import { api, createSale } from "./host.js";
import { choose, device, inSeconds, nudge, reaches, tab } from "./page.js";

const SHELF = [12, 3, 0, 20, 1, 9, 0, 14];
const LIST = { waitlist: { offer_seconds: 600 } };

async function shows(page, stage, text, buttons, picture = stage) {
  await nudge(page);
  await reaches(page, stage);
  await sees(page, text);
  assert.deepEqual(await page.getByRole("button", { disabled: false }).allTextContents(), buttons, picture);
  for (const [name, viewport] of Object.entries({ desk: DESK, phone: PHONE })) {
    await page.setViewportSize(viewport);
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${picture} is too wide`);
    await page
      .locator("flashstock-sale")
      .screenshot({ path: `target/screenshots/widget-${picture}-${name}.png`, animations: "disabled" });
  }
  assert.deepEqual(await accessibilityFaults(page), [], picture);
}

test("a drop, from the countdown to the order", async (test) => {
  const drop = await createSale({ per_buyer_limit: 2, starts_at: inSeconds(2 * 86_400 + 5000) }, SHELF);
  const page = await tab(await device(test), drop.page("ann"));
  await shows(page, "upcoming", "Opens in", []);
  await drop.change({ starts_at: null, paused: true });
  await shows(page, "paused", "The sale is paused", []);
  await drop.change({ paused: false });
  await drop.hold("bob", drop.skus[4]);
  await choose(page, "EU 41");
  await shows(page, "on_sale", "Reserved", ["Buy now"]);
  assert.deepEqual(await page.getByRole("radio", { disabled: true }).count(), 3);

  const first = await drop.hold("ann");
  await shows(page, "held", "1 × EU 40", ["Go to checkout", "Change", "Give it up"]);
  await press(page, "Change");
  await shows(page, "held", "Choose your size", ["Save change", "Back"], "changing");
  await api(`/orders/${first.id}/extend`, { hold_seconds: 10_800 });
  await shows(page, "paying", "Finish your payment", ["Continue to payment"]);
  await api(`/orders/${first.id}/cancel`, {});
  await shows(page, "lapsed", "You can try again", ["Buy now"]);

  const second = await api("/orders", { buyer: "ann", sku: drop.skus[0], quantity: 2, hold_seconds: 600 });
  await nudge(page);
  await reaches(page, "held");
  await api(`/orders/${second.id}/confirm`, {});
  await shows(page, "bought", "It is yours", []);
});

test("a drop, for one who comes too late", async (test) => {
  const drop = await createSale({}, [1, 0, 0, 0]);
  const { id } = await drop.hold("bob");
  const page = await tab(await device(test), drop.page("ann"));
  await shows(page, "all_held", "comes back here", []);
  await api(`/orders/${id}/confirm`, {});
  await shows(page, "sold_out", "Everything has gone", []);
  await drop.change(LIST);
  await shows(page, "sold_out", "they go to the waitlist", ["Join the waitlist"], "sold-out-with-list");
  await drop.change({ ends_at: inSeconds(-1) });
  await shows(page, "ended", "The sale has ended", []);
});

test("a raffle, for one who loses", async (test) => {
  const raffle = await createSale(
    { starts_at: inSeconds(5000), waitlist: { offer_seconds: 600, wait_for_value: true } },
    [0, 1, 1, 1],
  );
  const page = await tab(await device(test), raffle.page("ann"));
  await shows(page, "draw_open", "Draw in", ["Enter the draw"]);
  await choose(page, "EU 40");
  await press(page, "Enter the draw");
  await shows(page, "entered", "you have 10 min", ["Change", "Withdraw"]);
  await raffle.change({ starts_at: null });
  await shows(page, "drawing", "Finding your place", ["Change", "Leave the line"]);
  await api(`/sales/${encodeURIComponent(raffle.sale)}/draw`, { public_value: "7" });
  await shows(page, "passed_over", "Your place in line", ["Change", "Leave the line"]);
  await press(page, "Leave the line");
  await shows(page, "passed_over", "Are you sure?", ["No, keep it", "Yes, give it up"], "asking");
  await raffle.change({ ends_at: inSeconds(-1) });
  await shows(page, "lost", "You were not charged", []);
});

test("a line, for one whose turn comes", async (test) => {
  const line = await createSale(LIST, [1, 1]);
  const { id } = await line.hold("bob");
  await line.join("ann");
  const page = await tab(await device(test), line.page("ann"));
  await shows(page, "waiting", "Your place in line", ["Change", "Leave the line"]);
  await api(`/orders/${id}/cancel`, {});
  await shows(page, "offered", "Time left", ["Go to checkout", "Change", "Give it up"]);
});

test("a line with second choices, from joining to the offer of one", async (test) => {
  const line = await createSale(LIST, [0, 1, 0, 0]);
  const { id } = await line.hold("bob", line.skus[1]);
  const page = await tab(await device(test), line.page("ann"));
  const menu = (rank) => page.getByRole("combobox", { name: `Choice ${rank}` });
  const choices = async () => (await line.entries())[0].choices.map(({ sku }) => line.skus.indexOf(sku));
  await choose(page, "EU 40");
  for (const key of ["Tab", "ArrowDown", "ArrowDown", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  await shows(page, "all_held", "Would you take another?", ["Join the waitlist"], "choices");
  assert.deepEqual(await menu(4).getByRole("option").allTextContents(), ["None", "EU 43"]);
  await press(page, "Join the waitlist");
  await shows(page, "waiting", "Your place in line for EU 40", ["Change", "Leave the line"], "waiting-with-choices");
  assert.deepEqual(await choices(), [0, 2, 1]);

  // A second choice that becomes the first is not sent twice.
  await press(page, "Change");
  await choose(page, "EU 42");
  await menu(3).selectOption("EU 43");
  await press(page, "Save change");
  await sees(page, "Your place in line for EU 42");
  assert.deepEqual(await choices(), [2, 1, 3]);

  await api(`/orders/${id}/cancel`, {});
  await shows(
    page,
    "offered",
    "Your first choice was not available",
    ["Go to checkout", "Change", "Give it up"],
    "offered-second",
  );
  assert.deepEqual(await page.locator("dt, dd").allTextContents(), ["Your choice 2", "1 × EU 41"]);
});

test("a wave is announced, and then the sale is cancelled", async (test) => {
  const drop = await createSale({}, [1, 0, 1]);
  await drop.wave(drop.skus[0], inSeconds(5000));
  const { id } = await drop.hold("bob", drop.skus[2]);
  await api(`/orders/${id}/confirm`, {});
  const page = await tab(await device(test), drop.page("ann"));
  await choose(page, "EU 40 More soon");
  await shows(page, "sold_out", "More are coming", [], "wave");

  await drop.change(LIST);
  await drop.join("ann");
  await shows(page, "waiting", "More in", ["Change", "Leave the line"], "waiting-for-wave");
  await drop.cancel();
  await shows(page, "cancelled", "all reservations and places in line have ended", []);
  await page.goto(drop.page("bob"));
  await shows(page, "cancelled", "the order that you have paid for", [], "cancelled-with-order");
});

test("units that are for the list are not offered for sale", async (test) => {
  const line = await createSale({ waitlist: { offer_seconds: 600, max_offers: 1 } });
  await line.join("bob");
  await line.join("cat");
  const page = await tab(await device(test), line.page("ann"));
  await choose(page, "EU 40 Waitlist");
  await shows(page, "on_sale", "Waitlist", ["Join the waitlist"], "waitlist-first");
  await choose(page, "EU 41 Available");
  await sees(page, "Buy now");
  assert.equal(await page.getByRole("combobox").count(), 0);
});

test("with no pass, an old pass, no connection or no such sale", async (test) => {
  const drop = await createSale({}, SHELF);
  const context = await device(test);
  const page = await tab(context, drop.page(undefined, { "sign-in-url": "/sign-in" }));
  await shows(page, "on_sale", "Sign in to take part", [], "signed-out");
  await page.goto(drop.page("ann", { pass: drop.pass("ann", { seconds: -1 }) }));
  await shows(page, "on_sale", "Your session has ended", ["Reload the page"], "old-pass");
  await page.goto(drop.page(undefined, { sale: "none" }));
  await shows(page, "missing", "This sale is not available", []);
  await context.route("**/stock", (route) => route.abort());
  await page.goto(drop.page("ann"));
  await shows(page, "loading", "Reconnecting", []);
});

test("in a shop's own colours, words and names", async (test) => {
  const gig = await createSale({ per_buyer_limit: 6, per_order_limit: 4 }, [200, 4, 0]);
  const markup = '<img src=x onerror="alert(1)">';
  const names = JSON.stringify({ [gig.skus[1]]: "Balkon, erste Reihe", [gig.skus[0]]: "Stehplatz", [gig.skus[2]]: markup });
  const texts = JSON.stringify({ on_sale_title: "Jetzt im Verkauf", buy: "<b>Kaufen</b>", size_few: "Noch {count}" });
  const page = await tab(await device(test), gig.page("ann", { names, texts }));
  await page.locator("flashstock-sale").evaluate(({ style }) => {
    const theme = { background: "#121016", text: "#f4f1fa", accent: "#d4ff3f", radius: "2px" };
    for (const [name, value] of Object.entries(theme)) style.setProperty(`--flashstock-${name}`, value);
  });
  await choose(page, "Stehplatz");
  await shows(page, "on_sale", "Noch 4", ["<b>Kaufen</b>"], "themed");
  assert.deepEqual(await page.locator(".size b").allTextContents(), ["Balkon, erste Reihe", "Stehplatz", markup]);
  assert.deepEqual(await page.getByRole("option").allTextContents(), ["1", "2", "3", "4"]);
  assert.equal(
    await page.getByRole("button").evaluate((button) => getComputedStyle(button).backgroundColor),
    "rgb(212, 255, 63)",
  );
});
