// The service, and a bare page on another origin that has only the widget, under a strict content policy.

import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";
import { signPass } from "flashstock";
import { startService } from "../console/service.js";
import { PASS_SECRET } from "./page.js";

const server = createServer();
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close().closeAllConnections());
const origin = `http://127.0.0.1:${server.address().port}`;

export const { url, api } = await startService({ FLASHSTOCK_PASS_SECRETS: PASS_SECRET, FLASHSTOCK_CORS_ORIGINS: origin });

const POLICY = `default-src 'none'; script-src ${url}; connect-src ${url}; style-src 'self'; require-trusted-types-for 'script'`;
const escape = (text) => text.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);

server.on("request", (request, response) => {
  const { pathname, searchParams } = new URL(request.url, origin);
  if (pathname === "/page.css")
    return response.writeHead(200, { "Content-Type": "text/css" }).end("body { margin: 16px; font-family: Inter, sans-serif }");
  const attributes = [...searchParams].map(([name, value]) => `${name}="${escape(value)}"`).join(" ");
  response.writeHead(200, { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": POLICY });
  response.end(`<!doctype html><html lang="en-GB"><meta name="viewport" content="width=device-width"><title>Shop</title>
    <link rel="stylesheet" href="/page.css"><script src="${url}/widget.js"></script>
    <main><h1>Runner</h1>${pathname === "/" ? `<flashstock-sale ${attributes}></flashstock-sale>` : ""}</main>`);
});

let sales = 0;

/** `stocks` is by size, from 40 up. */
export async function createSale(rules = {}, stocks = [10, 10]) {
  const sale = `sale ${++sales}/é`;
  const path = `/sales/${encodeURIComponent(sale)}`;
  await api("/sales", { sale, per_buyer_limit: 1, hold_seconds: 600, ...rules });
  const skus = stocks.map((_, index) => `runner-${sales}-${40 + index}`);
  for (const [index, sku] of skus.entries()) await api("/skus", { sku, sale, stock: stocks[index] });
  const names = JSON.stringify(Object.fromEntries(skus.map((sku, index) => [sku, `EU ${40 + index}`])));
  const pass = (buyer, options) => signPass({ secret: PASS_SECRET, buyer, sale, ...options });
  return {
    sale,
    skus,
    pass,
    /** The page's address for that buyer, or for a passer-by. */
    page: (buyer, more) =>
      `${origin}/?${new URLSearchParams({ sale, names, "checkout-url": "/pay?from=drop", pass: buyer ? pass(buyer) : "", ...more })}`,
    change: (changes) => api(path, changes, "PATCH"),
    cancel: () => api(`${path}/cancel`, {}),
    /** Takes a unit off sale until `time`. */
    wave: (sku, time) =>
      api("/allocations", { allocation: `wave of ${sku}`, items: [{ sku }], release_at: time, announce: true }),
    join: (buyer, sku = skus[0]) => api(`${path}/entries`, { buyer, sku }),
    hold: (buyer, sku = skus[0], seconds = 600) => api("/orders", { buyer, sku, hold_seconds: seconds }),
    orders: async () => (await api(`/orders?sale=${encodeURIComponent(sale)}`)).orders,
    entries: async () => (await api(`${path}/entries`)).entries,
  };
}
