// Sends the same stampede to a textbook handler in the lab and to POST /orders, on fresh stock,
// then asks the server what it stored.
//
//   k6 run loadtest/oversell.js
//
// BASE_URL (http://127.0.0.1:8080), STRATEGY (read-subtract-write), STOCK (100), BUYERS (1000),
// and ADMIN_KEY if the service has keys.

import exec from "k6/execution";
import http from "k6/http";
import { Counter, Gauge } from "k6/metrics";

const BASE_URL = (__ENV.BASE_URL || "http://127.0.0.1:8080").replace(/\/+$/, "");
const STRATEGY = __ENV.STRATEGY || "read-subtract-write";
const STOCK = count("STOCK", 100);
const BUYERS = count("BUYERS", 1000);
if (BUYERS <= STOCK) throw new Error("BUYERS must be more than STOCK, or nothing can oversell");

// A crowd alone must break these. The others need one of the faults in `flashstock lab`, so their
// result is printed and not judged.
const RACY = ["read-subtract-write", "redis-get-set", "decrement"];
const LAB = `/lab/${encodeURIComponent(STRATEGY)}`;

const headers = { "Content-Type": "application/json" };
// A list of keys, as the service takes it, will do too.
if (__ENV.ADMIN_KEY) headers.Authorization = `Bearer ${__ENV.ADMIN_KEY.split(",")[0].split(": ").pop().trim()}`;

const gauges = (side) => ({
  supplied: new Gauge(`${side}_supplied`),
  sold: new Gauge(`${side}_sold`),
  stock: new Gauge(`${side}_stock`),
});
const books = { textbook: gauges("textbook"), flashstock: gauges("flashstock") };
const accepted = new Counter("flashstock_accepted");
const refused = new Counter("flashstock_refused");

const crowd = { executor: "shared-iterations", vus: Math.min(BUYERS, 100), iterations: BUYERS };

export const options = {
  scenarios: {
    textbook: { ...crowd, exec: "buyTextbook" },
    flashstock: { ...crowd, exec: "buyFlashstock" },
  },
  thresholds: {
    textbook_sold: RACY.includes(STRATEGY) ? [`value>${STOCK}`] : [],
    flashstock_sold: [`value==${STOCK}`],
    flashstock_accepted: [`count==${STOCK}`],
    flashstock_refused: [`count==${BUYERS - STOCK}`],
  },
};

function count(name, otherwise) {
  const value = Number(__ENV[name] || otherwise);
  if (!Number.isInteger(value) || value < 1) throw new Error(`${name} must be a whole number above 0`);
  return value;
}

function send(path, body) {
  return http.request(body ? "POST" : "GET", BASE_URL + path, body && JSON.stringify(body), { headers });
}

function must(path, body) {
  const answer = send(path, body);
  if (answer.status === 0) exec.test.abort(`nothing answers at ${BASE_URL}; start it with \`make run\``);
  if (answer.status >= 300) exec.test.abort(`${path} answered ${answer.status}: ${answer.body}`);
  return answer.json();
}

export function setup() {
  if (!must("/readyz").lab) exec.test.abort("the lab is off; use `make run`, or set FLASHSTOCK_LAB=true");
  const sku = `oversell-${crypto.randomUUID()}`;
  must(`${LAB}/skus`, { sku, stock: STOCK });
  must("/skus", { sku, stock: STOCK });
  return { sku };
}

export function buyTextbook({ sku }) {
  send(`${LAB}/orders`, { sku });
}

export function buyFlashstock({ sku }) {
  const { status } = send("/orders", { sku });
  accepted.add(status === 201);
  refused.add(status === 409);
}

function unitsOrdered(sku) {
  let units = 0;
  for (let after = ""; ; ) {
    const { orders, next } = must(`/orders?sku=${sku}&limit=1000${after}`);
    for (const order of orders) units += order.items[0].quantity;
    if (!next) return units;
    after = `&after=${encodeURIComponent(next)}`;
  }
}

export function teardown({ sku }) {
  const stored = {
    textbook: must(`${LAB}/skus/${sku}`),
    flashstock: { ...must(`/skus/${sku}`), sold: unitsOrdered(sku) },
  };
  for (const [side, figures] of Object.entries(books)) {
    for (const [name, gauge] of Object.entries(figures)) gauge.add(stored[side][name]);
  }
}

export function handleSummary({ metrics }) {
  if (!metrics.flashstock_sold) return { stdout: "" };
  const row = (name, ...cells) => name.padEnd(20) + cells.map((cell) => `${cell}`.padStart(10)).join("");
  const result = (name, side) => {
    const figure = (field) => metrics[`${side}_${field}`].values.value;
    const [supplied, sold] = [figure("supplied"), figure("sold")];
    return row(name, supplied, sold, Math.max(sold - supplied, 0), figure("stock"));
  };
  const lines = [
    `${BUYERS} buyers for each, ${crowd.vus} at a time`,
    row("", "supplied", "sold", "oversold", "stock"),
    result(STRATEGY, "textbook"),
    result("flashstock", "flashstock"),
  ];
  return { stdout: `${lines.join("\n")}\n` };
}
