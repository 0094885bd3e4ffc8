// The sales, each with its totals: create, choose, pause and resume.

import { act, get, serviceNow } from "./api.js";
import { $, counted, el, fill, moment, name, toast } from "./dom.js";
import { dialogForm } from "./forms.js";
import { chosenSale, linkToSale } from "./overview.js";
import { pager } from "./pager.js";
import { poll, refreshAll } from "./poll.js";
import { stockTable } from "./stock.js";

/** Each sale on the page costs a request for its totals. */
const PAGE = 8;

function stateOf(sale, { skus, stock, held, allocated }) {
  if (sale.ends_at && Date.parse(sale.ends_at) <= serviceNow()) return "ended";
  if (sale.paused) return "paused";
  if (sale.starts_at && Date.parse(sale.starts_at) > serviceNow()) return "upcoming";
  if (stock > 0 || skus === 0) return "on_sale";
  return held > allocated ? "all_held" : "sold_out";
}

async function rowOf(sale) {
  const totals = await get("totals", { sale: sale.sale });
  const rules = [
    counted(totals.skus, "SKU"),
    sale.per_buyer_limit && `${sale.per_buyer_limit} per buyer`,
    sale.starts_at && `from ${moment(sale.starts_at)}`,
    sale.ends_at && `until ${moment(sale.ends_at)}`,
  ];
  return {
    ...totals,
    id: sale.sale,
    title: el("a", { href: linkToSale(sale.sale) }, name(sale.sale)),
    note: rules.filter(Boolean).join(" · "),
    state: stateOf(sale, totals),
    paused: sale.paused,
    verb: sale.paused ? "Resume" : "Pause",
    current: sale.sale === chosenSale(),
  };
}

async function togglePause({ id, paused }) {
  try {
    await act("PATCH", `sales/${encodeURIComponent(id)}`, { paused: !paused });
    toast(paused ? "Resumed " : "Paused ", name(id));
  } catch (failure) {
    toast(failure.message);
  }
  refreshAll();
}

export function watchSales() {
  const showRows = stockTable($("#sales"), "Sale", togglePause);
  const pages = pager($("#sales"), () => refresh());
  const refresh = poll({
    everyMs: 2000,
    async load() {
      const page = await get("sales", { after: pages.after(), limit: PAGE });
      return { page, rows: await Promise.all(page.sales.map(rowOf)) };
    },
    show({ page, rows }) {
      showRows(rows);
      pages.arrived(page);
      fill($("#sale-names"), ...rows.map(({ id }) => el("option", { value: id })));
    },
  });
  addEventListener("hashchange", refresh);

  const open = dialogForm($("#sale-dialog"), "Create the sale", async (sale) => {
    await act("POST", "sales", sale);
    toast("Created ", name(sale.sale));
    location.hash = linkToSale(sale.sale);
    refreshAll();
  });
  $("#sale-open").onclick = () => open();
  $("#zone").textContent = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
