// Whole tasks of an operator, mistakes included.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  card,
  dialog,
  download,
  field,
  fill,
  follow,
  open,
  press,
  sees,
  seesFault,
  seesFigure,
  submit,
} from "./browser.js";
import { startService } from "./service.js";

const { api, url } = await startService();

const csv = (text) => ({ name: "stock.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

test("a drop is prepared, opened, steered, reported on and archived", async (t) => {
  const page = await open(t, url, { timezoneId: "Asia/Tokyo" });
  await press(page, "New sale");
  await submit(page, "Create the sale", { Name: " spring/1 ", Opens: "0026-01-01T09:00", "Limit per buyer": "1,000" });
  await seesFault(page, "Opens", "The year is 26");
  await submit(page, "Create the sale", { Opens: "2099-01-01T09:00" });
  await sees(dialog(page), "1 Jan 2099, 09:00:00 GMT+9");
  await seesFault(page, "Limit per buyer", "Type a whole number");
  await submit(page, "Create the sale", { "Limit per buyer": "3" });
  await sees(card(page, "Sale spring/1"), "Upcoming");
  const sale = await api("/sales/spring%2F1");
  assert.deepEqual([sale.per_buyer_limit, Date.parse(sale.starts_at)], [3, Date.UTC(2099, 0)]);

  await press(page, "New SKU");
  await submit(page, "Create the SKU", { Name: "0042", Stock: "10" });
  await sees(card(page, "SKUs"), "Created “0042”, with 10 units to sell.");

  // A colleague's change must survive a form that was opened before it.
  await press(page, "Edit the rules");
  await api("/sales/spring%2F1", { per_buyer_limit: 4 }, "PATCH");
  await submit(page, "Save", { Opens: "2020-01-01T09:00" });
  await seesFault(page, "Opens", "has passed, so the sale opens at once");
  assert.equal((await api("/stock/0042")).state, "upcoming");
  await submit(page, "Save anyway");
  await sees(page, "has its new rules");
  await api("/orders", { sku: "0042", quantity: 4, buyer: "ann" });
  await api("/orders", { sku: "0042", quantity: 2, buyer: "zoë", hold_seconds: 600 });
  await assert.rejects(api("/orders", { sku: "0042", buyer: "ann" }), /buyer_limit_reached/);
  await seesFigure(page, "Sold", "4");
  await seesFigure(page, "Held", "2");

  await press(page, "Pause");
  await sees(page.getByRole("row", { name: "0042" }), "Paused");
  await press(page, "Change stock of 0042");
  await submit(page, "Change the stock", { "Take units off": true, Units: "6" });
  await seesFault(page, "Units", "“0042” has 4 in stock, fewer than the 6 that this takes.");
  await submit(page, "Change the stock", { "Add units": true, Units: "20", Reason: "second pallet" });
  await sees(page, "“0042” now has 24 in stock.");
  await press(page, "Resume");

  await press(page, "End now");
  await submit(page, "End the sale");
  await button(page, "Pause").waitFor({ state: "detached" });
  await follow(page, "Report");
  await seesFigure(page, "Units sold", "4");
  await sees(page, "Over the limit per buyer");
  await page.getByRole("img", { name: /^Orders: at most/ }).waitFor();
  await press(page, "Export the orders");
  const file = await download(page, () => submit(page, "Export"));
  assert.match(file, /^\ufeffid,.*\r\n.*,ann,.*\r\n.*,zoë,.*\r\n$/);

  await press(page, "Archive");
  await submit(page, "Archive");
  await button(page, "Restore").waitFor();
  await follow(page, "Overview");
  for (const change of ["spring/1: archived", "spring/1: resumed", "0042: stock +20 (second pallet)"]) await sees(page, change);
  await field(page, "Which sales").selectOption("Archived");
  await follow(card(page, "Sales"), "spring/1");
  await page.goBack();
  await page.reload();
  await sees(card(page, "Sales"), "spring/1");
});

test("half of a time is not taken for none", async (t) => {
  const page = await open(t, url);
  await press(page, "New sale");
  await fill(page, { Name: "half" });
  await field(page, "Opens").pressSequentially("01012099");
  await submit(page, "Create the sale");
  await seesFault(page, "Opens", "Give both the date and the time");
});

test("a SKU that was made outside its sale is said to be, and can be moved", async (t) => {
  await api("/sales", { sale: "later", starts_at: "2099-01-01T00:00:00Z" });
  const page = await open(t, `${url}/#/skus`);
  await press(page, "New SKU");
  await sees(dialog(page), "In no sale, it is on sale at once");
  await submit(page, "Create the SKU", { Name: "sneaker", Stock: "5" });
  await seesFault(page, "Name", "There already is a SKU “sneaker”");
  await submit(page, "Create the SKU", { Name: "boot" });
  await follow(page, "boot");
  await press(page, "Edit");
  await submit(page, "Save", { Sale: "latter" });
  await seesFault(page, "Sale", "There is no sale “latter”");
  await submit(page, "Save", { Sale: "later" });
  await sees(card(page, "SKU boot"), "Upcoming");
  await press(page, "Archive");
  await submit(page, "Archive");
  await press(page, "Restore");
  await sees(page, "“boot” is restored.");
});

test("a count is refused if a sale came between, and a shortfall is shown", async (t) => {
  await api("/skus", { sku: "mug", stock: 10 });
  const page = await open(t, `${url}/#/skus/mug`);
  await press(page, "Change stock");
  await api("/orders", { sku: "mug", quantity: 3 });
  await submit(page, "Change the stock", { "Set the stock": true, Units: "5" });
  await seesFault(page, "Units", "The stock has moved to 7");
  await submit(page, "Change the stock");
  await seesFigure(page, "In stock", "5");
  await press(page, "Change stock");
  await submit(page, "Change the stock", {
    "Set the total": true,
    Units: "1",
    "take the rest as they come back": true,
    Reason: "flood",
  });
  await sees(page, "2 units that are held or sold do not exist");
  await sees(card(page, "Stock changes").getByRole("row", { name: "flood" }), "−5");

  await follow(page, "SKUs");
  await press(page, "Change several");
  await fill(page, { SKU: "mug", Change: "12" });
  await press(page, "Add a line");
  await submit(page, "Change the stock", { SKU: "sneaker", Change: "-1" });
  await sees(page, "Changed the stock of 2 SKUs.");
  assert.deepEqual([(await api("/skus/mug")).stock, (await api("/skus/sneaker")).stock], [10, 99]);
});

test("a concert shares its floor, keeps places for guests and draws its crowd", async (t) => {
  await api("/skus", { sku: "floor", stock: 10 });
  const page = await open(t, url);
  await press(page, "New sale");
  await fill(page, {
    Name: "gig",
    Opens: "2099-01-01T20:00",
    "Use a waitlist": true,
    "Minutes to pay": "15",
    "Draw with a public value": true,
  });
  await submit(page, "Create the sale");
  await press(page, "New SKU");
  await page.getByText("Shared capacity, bundles and more").click();
  await submit(page, "Create the SKU", { Name: "family", SKU: "flor", Units: "4", "Counts against limits as": "4" });
  await seesFault(page, "SKU", "There is no SKU “flor”");
  await submit(page, "Create the SKU", { SKU: "floor" });
  await sees(page, "Created “family”, with 2 units to sell.");

  await follow(page, "Allocations");
  await press(page, "Set units aside");
  await submit(page, "Set them aside", { "For whom": "press", SKU: "family" });
  await follow(page, "press");
  await press(page, "Place an order");
  await submit(page, "Place the order", { Buyer: "critic" });
  await sees(page, "Confirmed");
  await follow(page, "press");
  await press(page, "Release");
  await sees(dialog(page), "This cannot be undone.");
  await submit(page, "Release it");
  await follow(page, "floor");
  await follow(card(page, "SKUs that share this capacity"), "gig");

  await follow(page, "Waitlist");
  await sees(page, (await api("/sales/gig/draw")).commitment);
  await press(page, "Add a buyer");
  await submit(page, "Add the buyer", { Buyer: "ann", SKU: "family", Units: "2" });
  await press(page, "Change the entry of ann");
  await submit(page, "Save", { Units: "1" });
  await api("/sales/gig/entries", { buyer: "bo", sku: "family" });
  await press(page, "Remove the entry of bo");
  await submit(page, "Take them off");
  await press(page, "Edit the rules");
  await submit(page, "Save", { Opens: "" });
  await seesFault(page, "Opens", "its waitlist is drawn now");
  await submit(page, "Save anyway");
  await press(page, "Give the public value");
  await submit(page, "Draw", { "Public value": "4 8 15" });
  await sees(page, "among 2 entries");
  await sees(page.getByRole("row", { name: "ann" }), "Offered");
  await press(page, "Edit the rules");
  await submit(page, "Save", { Opens: "2099-01-01T20:00" });
  await seesFault(page, "Opens", "This cannot move once the waitlist has opened");
});

test("a stock list is previewed, loaded, mended and loaded again with nothing added twice", async (t) => {
  await api("/skus", { sku: "tee", stock: 1 });
  const page = await open(t, `${url}/#/import`);
  await field(page, "File").setInputFiles(csv("SKU,Location,Available\ntee,Shop,4\ntee,Depot,7\nhat,Shop,many\nbag,Shop,2\n"));
  await fill(page, { "Add the count": true, "Delivery note": "DN-7" });
  await press(page, "Preview");
  await seesFault(page, "Locations", /several locations.*Depot/);
  await fill(page, { Locations: "Shop; Depot" });
  await press(page, "Preview");
  await sees(page, "Line 4:");
  await sees(page, /Line 5: .bag./);
  await sees(page.getByRole("row", { name: "tee" }), "12");
  assert.equal((await api("/skus/tee")).stock, 1);
  await press(page, "Load 2 SKUs");
  await sees(page, "Mend the file and preview it again");
  await fill(page, { "Leave out the 1 bad row": true });
  await press(page, "Load 2 SKUs");
  await sees(page, "1 created, 1 updated");

  await field(page, "File").setInputFiles(csv("SKU,Location,Available\ntee,Shop,4\ntee,Depot,7\nhat,Shop,3\nbag,Shop,2\n"));
  await press(page, "Preview");
  await press(page, "Load 1 SKU");
  await sees(page, "1 created, 0 updated");
  const stock = await Promise.all(["tee", "hat", "bag"].map(async (sku) => (await api(`/skus/${sku}`)).stock));
  assert.deepEqual(stock, [12, 3, 2]);
});

test("a stampede flags wrong books, shows its progress, and says when a lock needs a fault", async (t) => {
  const before = await api("/totals");
  const page = await open(t, `${url}/#/stampede`);
  await fill(page, { Buyers: "50" });
  await press(page, "Send the stampede");
  await sees(card(page, "read-subtract-write"), /Wrong books: \d+ in stock, where 50 are left/);
  await sees(card(page, "flashstock"), "Exact");
  await field(page, "Design").selectOption("setnx");
  await fill(page, { Buyers: "60" });
  await press(page, "Send the stampede");
  await sees(page, /\d+ of 60 buyers answered/);
  await sees(card(page, "setnx"), /a lock needs a fault to break.*the holder dies/);
  await sees(page, "Both have had their crowd.");
  assert.equal((await api("/totals")).supplied, before.supplied);
});

test("a sale is opened to passes, and closed to them again", async (t) => {
  await api("/sales", { sale: "door", per_buyer_limit: 1 });
  const page = await open(t, `${url}/#/sales/door`);
  await press(page, "Edit the rules");
  await dialog(page).getByText("Presale, limit per order and passes").click();
  await submit(page, "Save", { "Minutes held by a pass": "7.5" });
  await sees(card(page, "Sale door"), "A pass holds for");
  assert.equal((await api("/sales/door")).hold_seconds, 450);

  await press(page, "Edit the rules");
  await submit(page, "Save", { "Minutes held by a pass": "" });
  await page.getByText("A pass holds for").waitFor({ state: "hidden" });
  assert.equal((await api("/sales/door")).hold_seconds, null);
});
