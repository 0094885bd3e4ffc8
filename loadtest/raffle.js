// One crowd, two sales. A few scripts ask fifty times a second, and many people take seconds to tap
// "buy". One sale is first come, first served, and the other has a draw. It prints who won each, and
// checks the books and the draw.
//
//   k6 run loadtest/raffle.js      # reads BASE_URL, ADMIN_KEY, PEOPLE and SCRIPTS
import { sleep } from "k6";
import { sha256 } from "k6/crypto";
import exec from "k6/execution";

import { act, expect, page, paidOrders, send } from "./shop.js";

const PEOPLE = Number(__ENV.PEOPLE || 180);
const SCRIPTS = Number(__ENV.SCRIPTS || 20);
if (![PEOPLE, SCRIPTS].every(Number.isInteger) || SCRIPTS < 1 || PEOPLE < SCRIPTS || PEOPLE + SCRIPTS > 1000) {
  throw new Error("SCRIPTS and PEOPLE must be whole numbers, with 1 <= SCRIPTS <= PEOPLE and 1,000 in all at most");
}
// A pair for each script, so that they could take them all.
const STOCK = SCRIPTS;
const OPENS_AFTER_SECONDS = 8;
const SCRIPT_PAUSE_SECONDS = 0.02;
const PATIENCE_SECONDS = 60;

const crowd = (name, vus) => ({ executor: "per-vu-iterations", exec: name, vus, maxDuration: "2m" });
export const options = {
  scenarios: { script: crowd("script", SCRIPTS), person: crowd("person", PEOPLE) },
  thresholds: { checks: ["rate==1"], http_req_failed: ["rate==0"] },
};

export function setup() {
  const [race, raffle] = ["race", "raffle"].map((kind) => `${kind}-${Date.now()}`);
  const notYet = { per_buyer_limit: 1, starts_at: "2200-01-01T00:00:00Z" };
  send("POST", "/sales", { sale: race, ...notYet });
  send("POST", "/sales", { sale: raffle, ...notYet, waitlist: { offer_seconds: PATIENCE_SECONDS } });
  // By the service's clock, which may not be this machine's.
  const opening = new Date(Date.parse(page(race).now) + OPENS_AFTER_SECONDS * 1000);
  const opensAt = Date.now() + OPENS_AFTER_SECONDS * 1000;
  for (const sale of [race, raffle]) {
    send("POST", "/skus", { sku: sale, stock: STOCK, sale });
    send("PATCH", `/sales/${sale}`, { starts_at: opening.toISOString() });
  }
  return { race, raffle, opensAt, commitment: send("GET", `/sales/${raffle}/draw`).commitment };
}

const sleepUntil = (moment) => sleep(Math.max(0, (moment - Date.now()) / 1000));
const buy = (sale, buyer) => send("POST", "/orders", { sku: sale, buyer });
const join = (sale, buyer) => send("POST", `/sales/${sale}/entries`, { sku: sale, buyer });

/** Watches the entry's page until it has an offer, which it pays for, or until all is sold. */
function awaitTurn(entry) {
  for (const givingUp = Date.now() + PATIENCE_SECONDS * 1000; Date.now() < givingUp; ) {
    const { status, state, poll_after_ms } = send("GET", `/entries/${entry.id}/status`);
    if (status === "offered") {
      const offer = { id: send("GET", `/entries/${entry.id}`).order_id };
      return expect("an offer can be paid for", act(offer, "confirm").status === "confirmed");
    }
    if (state === "sold_out") return;
    sleep(poll_after_ms / 1000);
  }
}

export function script({ race, raffle, opensAt }) {
  const buyer = `script-${exec.scenario.iterationInTest}`;
  const entries = Array.from({ length: 20 }, () => join(raffle, buyer));
  expect("entering twenty times makes one entry", new Set(entries.map(({ id }) => id)).size === 1);
  sleepUntil(opensAt - 500);
  for (let answer = buy(race, buyer); answer.code === "sale_not_started"; answer = buy(race, buyer)) {
    sleep(SCRIPT_PAUSE_SECONDS);
  }
  for (let tries = 0; tries < 10; tries++) expect("no script gets past the list", !buy(raffle, buyer).id);
  awaitTurn(entries[0]);
}

export function person({ race, raffle, opensAt }) {
  const buyer = `person-${exec.scenario.iterationInTest}`;
  sleep(Math.random() * (OPENS_AFTER_SECONDS / 2));
  const entry = join(raffle, buyer);
  sleepUntil(opensAt + 1000 + Math.random() * 3000);
  buy(race, buyer);
  awaitTurn(entry);
}

function checkDraw(sale, commitment, winners) {
  const { seed, public_value, entries } = send("GET", `/sales/${sale}/draw?limit=1000`);
  const tickets = entries.map((id) => sha256(`${seed}:${public_value}:${id}`, "hex"));
  expect("the seed is the one that was promised", sha256(seed, "hex") === commitment);
  expect("the order is the seed's", tickets.every((ticket, n) => n === 0 || tickets[n - 1] < ticket));
  expect("the first drawn are the winners", winners.every((order) => entries.slice(0, STOCK).includes(order.entry_id)));
}

export function teardown({ race, raffle, commitment }) {
  const winners = [race, raffle].map(paidOrders);
  [race, raffle].forEach((sale, n) => {
    const { sold } = send("GET", `/totals?sale=${sale}`);
    expect("every pair is sold, each to another buyer", new Set(winners[n].map(({ buyer }) => buyer)).size === STOCK);
    expect("the counts match the orders", sold === STOCK && winners[n].length === STOCK);
  });
  checkDraw(raffle, commitment, winners[1]);
  expect("the audit passes", send("GET", "/audit").ok === true);

  const line = (name, ...cells) => name.padEnd(8) + cells.map((cell) => String(cell).padStart(26)).join("");
  const won = (kind) => winners.map((orders) => orders.filter(({ buyer }) => buyer.startsWith(kind)).length);
  const table = [
    line("", "in the crowd", "first come, first served", "the draw"),
    line("scripts", SCRIPTS, ...won("script")),
    line("people", PEOPLE, ...won("person")),
  ];
  console.log(`Who won the ${STOCK} pairs:\n${table.join("\n")}`);
}
