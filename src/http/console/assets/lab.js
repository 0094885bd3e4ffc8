// Sends the same stampede at a textbook strategy and at the real path, and shows both.

import { act, call } from "./api.js";
import { $, bar, el, facts, fill, number, pill } from "./dom.js";
import { onSubmit } from "./forms.js";

const REAL = "flashstock";
const summaries = new Map();

function panel(strategy, verdict, ...body) {
  const header = el("header", {}, el("h3", {}, strategy), verdict);
  const summary = el("p", { className: "muted" }, summaries.get(strategy));
  return el("article", { className: "result" }, header, ...body, summary);
}

function outcome({ strategy, supplied, sold, oversold, undersold, elapsed_ms }) {
  let verdict = pill("good", "Exact");
  if (undersold > 0) verdict = pill("warn", `Undersold by ${number(undersold)}`);
  if (oversold > 0) verdict = pill("bad", `Oversold by ${number(oversold)}`);
  const figures = facts("figures", [
    ["Supplied", number(supplied)],
    ["Sold", number(sold)],
    ["Took", `${number(Math.round(elapsed_ms))}\u00a0ms`],
  ]);
  const shares = bar({ sold: sold - oversold, bad: oversold, stock: Math.max(supplied - sold, 0) });
  return panel(strategy, verdict, figures, shares);
}

/** One after the other, so that neither takes the processor from its rival. */
async function stampede({ strategy, stock, buyers }) {
  const rivals = [strategy, REAL];
  const results = $("#lab-results");
  fill(results, ...rivals.map((rival) => panel(rival, pill("plain", "Waiting"))));
  try {
    for (const [index, rival] of rivals.entries()) {
      results.children[index].replaceWith(panel(rival, pill("sold", "Running")));
      const result = await act("POST", "lab/stampede", { strategy: rival, stock, buyers });
      results.children[index].replaceWith(outcome(result));
    }
  } catch (failure) {
    fill(results);
    throw failure;
  }
}

/** Returns a function to call with whether the service has a lab. It shows under an admin key. */
export function offerLab() {
  let asked = false;
  addEventListener("keychange", () => (asked = false));
  onSubmit($("#lab form"), stampede);
  return async (mounted) => {
    if (!mounted || asked) return;
    const { status, json } = await call("lab/strategies").catch(() => ({}));
    asked = status < 500;
    $("#lab").hidden = status !== 200;
    if (status !== 200) return;
    for (const { strategy, summary } of json.strategies) summaries.set(strategy, summary);
    const textbook = json.strategies.filter(({ kind }) => kind === "stock");
    fill($("#lab select"), ...textbook.map(({ strategy }) => el("option", {}, strategy)));
  };
}
