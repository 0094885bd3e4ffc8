// The service's health, and the audit's verdict.

import { call, get } from "./api.js";
import { $, clock, counted, el, fill, name, pill } from "./dom.js";
import { poll } from "./poll.js";

const STATUSES = {
  ok: ["good", "Healthy"],
  degraded: ["warn", "Degraded"],
};
const CACHE_TONES = { up: "plain", off: "plain", down: "warn" };
const DISCREPANCIES_SHOWN = 10;

export function watchHealth(onLab) {
  poll({
    everyMs: 2000,
    load: () => call("readyz").then(({ json }) => json, () => null),
    show(health) {
      if (health?.code === "unavailable") return fill($("#health"), pill("bad", `Down: ${health.detail}`));
      if (!STATUSES[health?.status]) return fill($("#health"), pill("bad", "Unreachable"));
      const lock = health.active_lock === health.lock
        ? pill("plain", `Lock: ${health.lock}`)
        : pill("warn", `Lock: ${health.active_lock}, as ${health.lock} is down`);
      const cache = pill(CACHE_TONES[health.cache], `Cache: ${health.cache}`);
      fill($("#health"), pill(...STATUSES[health.status]), lock, cache);
      onLab(health.lab);
    },
  });
}

function verdict({ ok, discrepancies }) {
  const describe = ({ sku, order_id, sale, buyer, detail }) =>
    `${[sku, order_id, sale, buyer].filter(Boolean).join(", ")}: ${detail}`;
  const listed = discrepancies.slice(0, DISCREPANCIES_SHOWN);
  return [
    ok
      ? el("strong", { className: "good" }, "Every unit is accounted for")
      : el("strong", { className: "bad" }, `Failed: ${counted(discrepancies.length, "problem")} found`),
    !ok && el("ul", {}, ...listed.map((found) => el("li", {}, name(describe(found))))),
    el("p", { className: "muted" }, `Recounted from the orders at ${clock(Date.now())}.`),
  ];
}

/** The audit reads every order, so it takes at most a hundredth of the time, and has a button. */
export function watchAudit() {
  const button = $("#audit-run");
  button.onclick = poll({
    everyMs: 300_000,
    restFactor: 100,
    afterChanges: false,
    load() {
      button.disabled = true;
      const unknown = ({ message }) => [el("strong", { className: "warn" }, "No verdict"), message];
      return get("audit").then(verdict, unknown);
    },
    show(nodes) {
      button.disabled = false;
      fill($("#verdict"), ...nodes);
    },
  });
}
