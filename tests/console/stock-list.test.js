// Loading stock lists.

import assert from "node:assert/strict";
import { mkdtemp, rm, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { button, field, fill, holdBack, inspect, loseAnswer, open, press, sees, seesFault, textOf } from "./browser.js";
import { startService } from "./service.js";

const { api, url } = await startService();

const stockOf = async (sku) => (await api(`/skus/${sku}`)).stock;
const choose = (page, text) =>
  field(page, "File").setInputFiles({ name: "stock.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

test("a delivery is previewed, loaded, mended and loaded again with nothing added twice", async (t) => {
  await api("/skus", { sku: "tee", stock: 1 });
  const page = await open(t, `${url}/#/import`);
  await choose(page, "SKU,Location,Available\ntee,Shop,4\ntee,Depot,7\nhat,Shop,many\nbag,Shop,2\n");
  await fill(page, { "Add the count": true, "Delivery note": "DN-7" });
  await press(page, "Preview");
  await seesFault(page, "Locations", /several locations.*Depot.*Choose with “Locations”/);
  await fill(page, { Locations: "Shop; Depot" });
  await press(page, "Preview");
  await sees(page, "Line 4:");
  await sees(page.getByRole("row", { name: "tee" }), "12");
  assert.equal(await stockOf("tee"), 1);
  await press(page, "Load 2 SKUs");
  await sees(page, "Mend the file and preview it again");
  await fill(page, { "Leave out the 1 bad row": true });
  await press(page, "Load 2 SKUs");
  await sees(page, "1 created, 1 updated");
  await inspect(page, "stock list loaded");

  await press(page, "Load another file");
  await choose(page, "SKU,Location,Available\ntee,Shop,4\ntee,Depot,7\nhat,Shop,3\nbag,Shop,2\n");
  await press(page, "Preview");
  await sees(page, "This is a preview of “stock.csv”");
  assert.doesNotMatch(await textOf(page), /Loaded/);
  await press(page, "Load 1 SKU");
  await sees(page, "1 created, 0 updated");
  assert.deepEqual(await Promise.all(["tee", "hat", "bag"].map(stockOf)), [12, 3, 2]);
});

test("a typing mistake deep in a list comes first and in view, and every row can be reached", async (t) => {
  const rows = Array.from({ length: 200 }, (_, row) => `sock-${row},5`);
  await api("/imports/items", { terms: {}, items: rows.map((row) => ({ sku: row.split(",")[0], count: 1 })) });
  await api("/orders", { sku: "sock-7", hold_seconds: 600 });
  const page = await open(t, `${url}/#/import`);
  await choose(page, `sku,stock\n${rows.with(149, "scok-149,5").join("\n")}\n`);
  await fill(page, { "Make it the stock": true });
  await press(page, "Preview");

  await sees(page.getByRole("row").nth(1), "scok-149");
  await sees(page, /Line 9: .*“Make it the total supplied”/);
  assert.doesNotMatch(await textOf(page), /--/);
  const { y, height } = await page.getByRole("row").nth(1).boundingBox();
  assert(y > 0 && y + height < page.viewportSize().height, `the new SKU is at ${y}`);
  await inspect(page, "stock list preview");
  for (let turn = 0; turn < 7; turn++) await press(page, "Next rows");
  await sees(page.getByRole("row").last(), "sock-199");
  await field(page, "Find a SKU in the file").fill("SOCK-123 ");
  await sees(page.getByRole("row").nth(1), "sock-123");
});

test("a preview is not loaded once the form, the stock or the file has changed", async (t) => {
  await api("/skus", { sku: "mug", stock: 1 });
  const folder = await mkdtemp(join(tmpdir(), "flashstock-list-"));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, "count.csv");
  await writeFile(file, "sku,stock\nmug,9\n");
  await utimes(file, 1e9, 1e9);
  const page = await open(t, `${url}/#/import`);
  await field(page, "File").setInputFiles(file);
  const release = await holdBack(page, (request) => request.url().includes("/imports"));
  await fill(page, { "Make it the total supplied": true });
  await Promise.all([page.waitForRequest("**/imports?*"), press(page, "Preview")]);
  await fill(page, { "Make it the stock": true });
  release();
  await sees(page, "The form was changed meanwhile");
  assert.equal(await button(page, "Load 1 SKU").count(), 0);

  await press(page, "Preview");
  await loseAnswer(page, /imports\?.*preview_id/);
  await press(page, "Load 1 SKU");
  await sees(page, "may or may not have been done");
  assert.equal(await stockOf("mug"), 9);
  await api("/orders", { sku: "mug", quantity: 2 });
  await press(page, "Load 1 SKU");
  await sees(page, "has changed since the preview, so this try loaded nothing");
  await sees(page.getByRole("row", { name: "mug" }), "7");

  await writeFile(file, "sku,stock\nmug,8\n");
  await press(page, "Load 1 SKU");
  await sees(page, "The file has changed since this preview");
  assert.equal(await stockOf("mug"), 7);
});
