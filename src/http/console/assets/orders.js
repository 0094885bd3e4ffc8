// Looks an order up by whatever a customer or the shop can quote.

import { get } from "./api.js";
import { $, el, facts, fill, moment, name, number, pill } from "./dom.js";
import { onSubmit } from "./forms.js";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const TONES = { confirmed: "good", held: "warn", cancelled: "plain", expired: "plain" };
const LIMIT = 20;

export function lookUp(id) {
  const form = $("#orders form");
  form.elements.query.value = id;
  form.requestSubmit();
  form.scrollIntoView({ block: "nearest" });
}

async function byId(id) {
  try {
    return { orders: [await get(`orders/${id}`)] };
  } catch (failure) {
    // A shop's references and buyers may be UUIDs too.
    if (failure.code === "unknown_order") return { orders: [] };
    throw failure;
  }
}

function card(order) {
  const items = order.items.map(({ sku, quantity, returned }) =>
    el("div", {}, `${number(quantity)} × `, name(sku), returned && ` (${number(returned)} returned)`));
  const title = el("h3", {}, `Order of ${moment(order.created_at)}`);
  const details = facts("facts", [
    ["Id", name(order.id)],
    ["Items", el("div", {}, ...items)],
    ["Buyer", order.buyer && name(order.buyer)],
    ["Reference", order.reference && name(order.reference)],
    ["Confirmed", order.confirmed_at && moment(order.confirmed_at)],
    ["Hold ends", order.expires_at && moment(order.expires_at)],
  ]);
  const header = el("header", {}, title, pill(TONES[order.status], order.status));
  return el("article", { className: "result" }, header, details);
}

export function offerLookUp() {
  onSubmit($("#orders form"), async ({ query }) => {
    fill($("#found"));
    if (!query) return;
    const searches = [
      () => (UUID.test(query) ? byId(query) : { orders: [] }),
      () => get("orders", { reference: query, limit: LIMIT }),
      () => get("orders", { buyer: query, limit: LIMIT }),
    ];
    for (const search of searches) {
      const { orders, next } = await search();
      const more = next && el("p", {}, `These are the oldest ${LIMIT}. GET /orders lists them all.`);
      if (orders.length > 0) return fill($("#found"), ...orders.map(card), more);
    }
    fill($("#found"), el("p", {}, "No order has that id, reference or buyer."));
  });
}
