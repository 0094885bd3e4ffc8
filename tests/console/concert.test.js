// A concert: tickets that share a floor, guests and waves, and a draw.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import { card, dialog, field, fill, follow, loseAnswer, open, press, row, sees, seesFault, submit } from "./browser.js";
import { BINARY, startService } from "./service.js";

const { api, url } = await startService();

const cells = async (place, name) => (await row(place, name).getByRole("cell").allTextContents()).join(" ");

async function openConcert(sale, floor, rules = {}) {
  await api("/sales", { sale, ...rules });
  await api("/skus", { sku: `${sale}-floor`, stock: floor, part_only: true });
  for (const [ticket, quantity] of Object.entries({ standard: 1, family: 4 })) {
    await api("/skus", { sku: `${sale}-${ticket}`, uses: [{ sku: `${sale}-floor`, quantity }], counts_as: quantity, sale });
  }
}

test("its form asks what a ticket counts as, makes the floor a part only, and finishes after a lost answer", async (t) => {
  await api("/sales", { sale: "new" });
  const page = await open(t, `${url}/#/sales/new`);
  await press(card(page, "SKUs"), "More…");
  await press(page, "Tickets for a floor");
  await fill(dialog(page), { Floor: "stalls", "Places on it": "10", Ticket: "early", "Counts as": "1", "At most": "3" });
  await press(page, "Add a ticket");
  await submit(page, "Create the tickets", { Ticket: "sneaker", Places: "4" });
  await seesFault(page, "Counts as", "Fill this in.");
  await submit(page, "Create the tickets", { "Counts as": "4" });
  await sees(dialog(page), "There already is a SKU “sneaker”");
  await assert.rejects(api("/skus/stalls"), /unknown_sku/);

  await loseAnswer(page, "**/skus");
  await submit(page, "Create the tickets", { Ticket: "four" });
  await sees(dialog(page), "may or may not have been done");
  await submit(page, "Create the tickets");
  await sees(row(page, "four"), "takes 4 × stalls");
  const made = await Promise.all(["stalls", "early", "four"].map((sku) => api(`/skus/${sku}`)));
  assert.deepEqual(
    made.map(({ stock, counts_as, part_only }) => [stock, counts_as, part_only]),
    [
      [10, 1, true],
      [3, 1, false],
      [2, 4, false],
    ],
  );
});

test("a floor that is set aside shows in its sale, offers tickets, and tells the used from the released", async (t) => {
  await openConcert("gig", 100);
  const page = await open(t, `${url}/#/sales/gig/allocations`);
  await press(page, "Set units aside");
  await submit(page, "Set them aside", { "For whom": "guests", SKU: "gig-floor", Units: "20" });
  await sees(row(page, "guests"), "20 × gig-floor left");
  await follow(page, "guests");
  await sees(row(card(page, "What can be ordered from it"), "gig-family"), /^5$/);
  await press(page, "Place an order");
  assert.equal(await field(page, "SKU").inputValue(), "gig-family");
  await submit(page, "Place the order", { Buyer: "critic", SKU: "gig-floor" });
  await seesFault(page, "SKU", "is a part only");
  await submit(page, "Place the order", { SKU: "gig-family", "Minutes to hold it": "10" });
  await press(page, "Cancel");
  await sees(dialog(page), "goes back there, and not on sale");
  await press(page, "Close");

  await follow(page, "guests");
  await press(page, "Release");
  await submit(page, "Release it");
  await sees(card(page, "Its units"), "As they stood at the release");
  assert.equal(await cells(card(page, "Its units"), "gig-floor"), "20 4 16");
});

test("a wave of tickets is counted once, resized, and given another time", async (t) => {
  await openConcert("tour", 30);
  const page = await open(t, `${url}/#/skus/tour-standard`);
  await press(page, "Set units aside");
  await dialog(page).getByText("Make it a later wave").click();
  await submit(page, "Set them aside", { "For whom": "second", Units: "20", "Release what is left at": "2020-01-01T10:00" });
  await seesFault(page, "Release what is left at", "has passed");
  await submit(page, "Set them aside", { "Release what is left at": "2099-01-01T10:00", "Tell buyers that time": true });
  await sees(row(page, "second"), /^20 × tour-standard left$/);
  assert.equal((await api("/stock/tour-standard?fresh=true")).more_at, "2099-01-01T09:00:00Z");

  await follow(page, "second");
  await press(page, "Resize");
  await submit(page, "Resize it", { "tour-standard": "31" });
  await sees(dialog(page), "“tour-floor” has 10 in stock");
  await submit(page, "Resize it", { "tour-standard": "12" });
  await sees(row(card(page, "What can be ordered from it"), "tour-standard"), /^12$/);
  assert.equal((await api("/skus/tour-floor")).stock, 18);
  await press(page, "More…");
  await press(page, "Release at a time");
  await submit(page, "Save", { "Release what is left at": "" });
  await sees(page, "When you say so");
  assert.equal((await api("/stock/tour-standard?fresh=true")).more_at, undefined);
});

test("a draw takes choices and weights, shows who is next and until when, and publishes a check that passes", async (t) => {
  const waitlist = { offer_seconds: 900, max_offers: 1, wait_for_value: true };
  await openConcert("final", 9, { starts_at: "2099-01-01T00:00:00Z", waitlist });
  const page = await open(t, `${url}/#/sales/final/waitlist`);
  await page.getByText("Text to publish before the draw").click();
  await sees(page.locator("pre"), (await api("/sales/final/draw")).commitment);
  await press(page, "Add a buyer");
  await fill(dialog(page), { Buyer: "ann", SKU: "final-family" });
  await press(page, "Add another choice");
  await dialog(page).getByText("More settings").click();
  await submit(page, "Add the buyer", { SKU: "final-standard", Units: "3", "Chances in the draw": "5" });
  await press(page, "Change the entry of ann");
  await submit(page, "Save", { Units: "2" });
  await sees(row(page, "ann"), "1 × final-family, or else 2 × final-standard");
  await sees(row(page, "ann"), /^5$/);
  for (const buyer of ["bo", "cy", "di", "ed"]) await api("/sales/final/entries", { buyer, sku: "final-standard" });
  await press(page, "Remove the entry of bo");
  await submit(page, "Take them off");

  await press(page, "Edit the rules");
  await dialog(page).getByText("Groups").click();
  await submit(page, "Save", { Opens: "", "Minutes to save units for a group": "3" });
  await seesFault(page, "Opens", "the sale opens at once");
  await submit(page, "Save anyway");
  await sees(page, "saves for a group for 3 minutes");
  await press(page, "Give the public value");
  await submit(page, "Draw", { "Public value": "it's 4 8 15" });
  await sees(page, "among 5 entries");
  await sees(row(page, "Offered"), /until .* \(in 1[45] minutes\)/);

  const { entries } = await api("/sales/final/entries?status=waiting");
  const drawn = (await api("/sales/final/draw")).entries;
  const inTurn = drawn.flatMap((id) => entries.find((entry) => entry.id === id)?.buyer ?? []);
  const line = card(page, "Next in line").getByRole("link");
  await line.nth(2).waitFor();
  await line.nth(3).waitFor({ state: "detached" });
  assert.deepEqual(await line.allTextContents(), inTurn);
  await sees(card(page, "Entries"), /number \d/);

  const command = (await page.locator("pre").textContent()).split("\n").at(-1);
  assert.match(execSync(command.replace("flashstock", BINARY), { encoding: "utf8" }), /^ok: /);
  await press(page, "Edit the rules");
  await submit(page, "Save", { Opens: "2099-01-01T20:00" });
  await seesFault(page, "Opens", "The opening time cannot move once the waitlist has opened");
});
