// The totals and charts of the chosen sale, or of everything. The choice is kept in the address.

import { get } from "./api.js";
import { chart } from "./chart.js";
import { $, counted, fill, name, number } from "./dom.js";
import { poll } from "./poll.js";

export const chosenSale = () => new URLSearchParams(location.hash.slice(1)).get("sale");
export const linkToSale = (sale) => `#${new URLSearchParams({ sale })}`;

export function watchOverview() {
  const rate = chart($("#rate-chart"));
  const stock = chart($("#stock-chart"));
  const refresh = poll({
    everyMs: 1000,
    load: () => get("totals", { sale: chosenSale() }),
    show(totals) {
      for (const count of ["stock", "held", "sold"]) fill($(`#total-${count}`), number(totals[count]));
      fill($("#total-rate"), number(Math.ceil(totals.orders_per_second)));
      fill($("#scope-note"), `${counted(totals.skus, "SKU")}, ${counted(totals.supplied, "unit")} supplied`);
      rate.add(totals.orders_per_second);
      stock.add(totals.stock);
    },
  });

  function showChoice() {
    fill($("#scope"), chosenSale() ? name(chosenSale()) : "All SKUs");
    $("#scope-clear").hidden = !chosenSale();
  }
  showChoice();
  $("#scope-clear").onclick = () => (location.hash = "");
  addEventListener("hashchange", () => {
    showChoice();
    rate.clear();
    stock.clear();
    refresh();
  });
}
