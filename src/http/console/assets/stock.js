// The table that sales and SKUs share: a name, a state, three counts and one button.

import { bar, el, fill, keyedList, number, pill } from "./dom.js";

const STATES = {
  on_sale: ["good", "On sale"],
  upcoming: ["sold", "Upcoming"],
  all_held: ["warn", "All held"],
  paused: ["warn", "Paused"],
  sold_out: ["bad", "Sold out"],
  ended: ["plain", "Ended"],
};
const COUNTS = { stock: "Stock", held: "Held", sold: "Sold" };

/**
 * Returns a function that shows rows of {id, title, note, state, stock, held, sold, verb, current}
 * in the section's table. `onAction` gets the row whose button was pressed.
 */
export function stockTable(section, heading, onAction) {
  const column = (className, text) => el("th", { className, scope: "col" }, text);
  const counts = Object.values(COUNTS).map((label) => column("count", label));
  const head = [column("", heading), column("state", "State"), ...counts, el("td", { colSpan: 2 })];
  const body = el("tbody");
  section.querySelector("table").append(el("thead", {}, el("tr", {}, ...head)), body);
  const show = keyedList(body, (row) => row.id, () => stockRow(onAction));
  return (rows) => {
    show(rows);
    section.querySelector(".empty").hidden = rows.length > 0;
  };
}

function stockRow(onAction) {
  const cell = (className, ...children) => el("td", { className }, ...children);
  const [title, state, share, button] = [el("th", { scope: "row" }), cell("state"), cell("share"), el("button")];
  const counts = Object.values(COUNTS).map((label) => {
    const count = cell("count");
    count.dataset.label = label;
    return count;
  });
  const node = el("tr", {}, title, state, ...counts, share, cell("action", button));

  function update(row) {
    fill(title, row.title, row.note && el("small", {}, row.note));
    fill(state, pill(...STATES[row.state]));
    Object.keys(COUNTS).forEach((count, index) => fill(counts[index], number(row[count])));
    fill(share, bar({ sold: row.sold, held: row.held, stock: row.stock }));
    fill(button, row.verb);
    button.ariaLabel = `${row.verb} ${row.id}`;
    button.onclick = () => onAction(row);
    node.ariaCurrent = Boolean(row.current);
  }
  return { node, update };
}
