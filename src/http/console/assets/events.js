// The newest events. In a drop there are thousands a second, so this is a glimpse, not the feed.

import { get } from "./api.js";
import { $, clock, el, keyedList, name, number } from "./dom.js";
import { lookUp } from "./orders.js";
import { poll } from "./poll.js";

const SHOWN = 12;

function subject({ items, sku, sale, delta, reason }) {
  if (items?.length) {
    const [first] = items;
    const more = items.length > 1 && ` and ${number(items.length - 1)} more`;
    return [`${number(first.quantity)} × `, name(first.sku), more];
  }
  const change = delta && ` ${delta > 0 ? "+" : ""}${number(delta)}`;
  return [name(sku ?? sale ?? ""), change, reason && ", ", reason && name(reason)];
}

function entry(event) {
  const kind = event.order_id
    ? el("button", { className: "link", title: "Show the order", onclick: () => lookUp(event.order_id) }, event.type)
    : el("b", {}, event.type);
  const time = el("time", { dateTime: event.at }, clock(event.at));
  return { node: el("li", {}, time, el("span", {}, kind, " ", ...subject(event))) };
}

export function watchEvents() {
  const showEvents = keyedList($("#events ol"), (event) => event.id, entry);
  poll({
    everyMs: 2000,
    load: () => get("events", { last: SHOWN }),
    show({ events }) {
      showEvents(events.toReversed());
      $("#events .empty").hidden = events.length > 0;
    },
  });
}
