// A page of SKUs: search, create and restock.

import { act, get } from "./api.js";
import { $, fill, name, number, toast } from "./dom.js";
import { dialogForm } from "./forms.js";
import { chosenSale } from "./overview.js";
import { pager } from "./pager.js";
import { poll, refreshAll } from "./poll.js";
import { stockTable } from "./stock.js";

const PAGE = 20;

const rowOf = (sku) => ({
  ...sku,
  id: sku.sku,
  title: name(sku.sku),
  note: sku.sale && !chosenSale() && name(sku.sale),
  verb: "Restock",
});

function restocker() {
  let sku, idempotencyKey;
  const open = dialogForm($("#restock-dialog"), "Restock", async (adjustment) => {
    const path = `skus/${encodeURIComponent(sku)}/adjustments`;
    const { stock } = await act("POST", path, adjustment, { "Idempotency-Key": idempotencyKey });
    toast(name(sku), ` now has ${number(stock)} in stock`);
    refreshAll();
  });
  return ({ id }) => {
    sku = id;
    // One key per opening, so that pressing again after a lost answer cannot add the units twice.
    // randomUUID is missing on plain HTTP.
    idempotencyKey = `console-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
    fill($("#restock-sku"), sku);
    open();
  };
}

export function watchSkus() {
  const search = $("#sku-search");
  const prefix = () => search.value.trim();
  const showRows = stockTable($("#skus"), "SKU", restocker());
  const pages = pager($("#skus"), () => refresh());
  const refresh = poll({
    everyMs: 1000,
    load: () => get("skus", { sale: chosenSale(), prefix: prefix(), after: pages.after(), limit: PAGE }),
    show(page) {
      showRows(page.skus.map(rowOf));
      pages.arrived(page);
      const where = chosenSale() ? " in this sale" : "";
      const why = prefix() ? `No SKU${where} starts with that. Letter case matters.` : `No SKUs${where} yet.`;
      fill($("#skus .empty"), why);
    },
  });
  search.oninput = pages.rewind;
  addEventListener("hashchange", pages.rewind);

  const open = dialogForm($("#sku-dialog"), "Create the SKU", async (sku) => {
    await act("POST", "skus", sku);
    toast("Created ", name(sku.sku));
    refreshAll();
  });
  $("#sku-open").onclick = () => open({ sale: chosenSale() ?? "" });
}
