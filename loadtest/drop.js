// A whole drop: a crowd polls the product page, the sale opens, buyers hold a pair each, and then
// pay, cancel, walk away or pay too late. A restock comes in mid-sale. At the end the orders must
// match the stock and the audit must pass.
//
//   k6 run loadtest/drop.js      # reads BASE_URL, ADMIN_KEY and BUYERS
import { sleep } from "k6";
import exec from "k6/execution";
import { Counter } from "k6/metrics";

import { act, expect, page, paidOrders, send } from "./shop.js";

const BUYERS = Number(__ENV.BUYERS || 300);
if (!Number.isInteger(BUYERS) || BUYERS < 60) {
  throw new Error("BUYERS must be a whole number, 60 or more");
}
const SIZES = [40, 41, 42, 43];
// With the restock, a pair for every second buyer.
const STOCK = Math.floor(BUYERS / 12);
const RESTOCK = Math.floor(STOCK / 2);
const OPENS_AFTER_SECONDS = 3;
const HOLD_SECONDS = 4;
const PATIENCE_SECONDS = 15;

// Sizes go round in fours and stories in sevens, so that each size meets each story.
const STORIES = ["pays", "pays", "pays", "pays", "cancels", "walksAway", "paysLate"];
const OUTCOMES = ["paid", "cancelled", "abandoned", "paid_late", "refunded", "missed_out"];
const outcomes = Object.fromEntries(OUTCOMES.map((name) => [name, new Counter(`buyers_${name}`)]));

export const options = {
  scenarios: {
    buyers: { executor: "per-vu-iterations", exec: "buyer", vus: BUYERS, maxDuration: "2m" },
    restock: {
      executor: "shared-iterations",
      exec: "restock",
      startTime: `${OPENS_AFTER_SECONDS + HOLD_SECONDS + 3}s`,
    },
  },
  thresholds: {
    checks: ["rate==1"],
    http_req_failed: ["rate==0"],
    buyers_paid: ["count>0"],
    buyers_abandoned: ["count>0"],
    buyers_missed_out: ["count>0"],
  },
};

export function setup() {
  const sale = `drop-${Date.now()}`;
  send("POST", "/sales", { sale, per_buyer_limit: 1, paused: true });
  const skus = SIZES.map((size) => `${sale}-size-${size}`);
  skus.forEach((sku) => send("POST", "/skus", { sku, stock: STOCK, sale }));
  // By the service's clock, which may not be this machine's.
  const opening = new Date(Date.parse(page(sale).now) + OPENS_AFTER_SECONDS * 1000);
  send("PATCH", `/sales/${sale}`, { starts_at: opening.toISOString(), paused: false });
  return { sale, skus };
}

/** Polls the product page, and tries for a hold whenever it shows the SKU on sale. */
function queueFor(sale, request) {
  const givingUp = Date.now() + PATIENCE_SECONDS * 1000;
  while (Date.now() < givingUp) {
    if (page(sale).skus.find(({ sku }) => sku === request.sku).state === "on_sale") {
      const answer = send("POST", "/orders", request, request.reference);
      if (answer.id) return answer;
      expect("a first pair is refused only for stock", answer.code === "insufficient_stock");
    }
    sleep(0.5 + Math.random());
  }
  return null;
}

const stories = {
  pays(order, request) {
    const paid = act(order, "confirm");
    // On a slow machine even a prompt payment can come late.
    if (paid.code === "hold_expired") return stories.paysLate(order);
    expect("a repeated notice changes nothing", act(order, "confirm").confirmed_at === paid.confirmed_at);
    expect("a paid order is not cancelled", act(order, "cancel").code === "order_confirmed");
    expect("a retry gets the same order", send("POST", "/orders", request, request.reference).id === order.id);
    expect("a second pair is refused", send("POST", "/orders", request).code === "buyer_limit_reached");
    return "paid";
  },
  cancels(order) {
    expect("a cancel ends the hold", ["cancelled", "expired"].includes(act(order, "cancel").status));
    return "cancelled";
  },
  walksAway: () => "abandoned",
  paysLate(order) {
    sleep(HOLD_SECONDS + 3 * Math.random());
    expect("a late payment is told so", act(order, "confirm").code === "hold_expired");
    const again = act(order, "confirm", { reacquire: true });
    if (again.status === "confirmed") return "paid_late";
    expect("a late payment is refused only for stock", again.code === "insufficient_stock");
    return "refunded";
  },
};

export function buyer({ sale, skus }) {
  const n = exec.scenario.iterationInTest;
  const request = {
    sku: skus[n % skus.length],
    buyer: `buyer-${n}`,
    reference: `${sale}-cart-${n}`,
    hold_seconds: HOLD_SECONDS,
  };
  const order = queueFor(sale, request);
  outcomes[order ? stories[STORIES[n % STORIES.length]](order, request) : "missed_out"].add(1);
}

export function restock({ skus }) {
  for (const sku of skus) {
    const change = { delta: RESTOCK, reason: "a second pallet" };
    // Sent twice, as after a timeout. It must count once.
    [1, 2].forEach(() => send("POST", `/skus/${sku}/adjustments`, change, `${sku}-pallet`));
  }
}

export function teardown({ sale }) {
  const totals = () => send("GET", `/totals?sale=${sale}`);
  for (let waited = 0; totals().held > 0 && waited < HOLD_SECONDS + 5; waited++) sleep(1);
  const { supplied, stock, held, sold } = totals();
  const paid = paidOrders(sale);
  const audit = send("GET", "/audit");

  expect("every abandoned hold came back", held === 0);
  expect("the restock counted once", supplied === SIZES.length * (STOCK + RESTOCK));
  expect("each pair is on sale or paid for", sold === paid.length && stock + sold === supplied);
  expect("nobody has two pairs", new Set(paid.map((order) => order.buyer)).size === paid.length);
  expect("the audit passes", audit.ok === true);
  console.log(`${BUYERS} buyers: ${supplied} supplied, ${sold} sold, ${stock} left; audit ${JSON.stringify(audit)}`);
}
