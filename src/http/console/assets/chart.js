// A line chart of up to the last two minutes.

import { el, fill } from "./dom.js";

/** It starts narrow, so that a page just opened already shows a line. */
const SPANS_MS = [30_000, 60_000, 120_000];
/** A longer silence, as from a hidden tab, is drawn as a gap rather than guessed at. */
const GAP_MS = 15_000;
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function svg(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [attribute, value] of Object.entries(attributes)) node.setAttribute(attribute, value);
  return node;
}

/** A round number at or above `value`, whose half is round too. */
function ceiling(value) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(value, 10)));
  return magnitude * [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].find((step) => step * magnitude >= value);
}

const labels = (texts) => texts.map((text) => el("span", {}, text));

export function chart(figure) {
  const [area, line] = ["area", "line"].map((kind) => svg("path", { class: kind }));
  const plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true });
  plot.append(svg("path", { class: "grid", d: "M0 0H100M0 50H100M0 100H100" }), area, line);
  const scale = el("div", { className: "y" });
  const times = el("div", { className: "x" });
  figure.append(scale, plot, times);
  let samples = [];

  function add(value) {
    const now = Date.now();
    samples = [...samples.filter(({ at }) => now - at <= SPANS_MS.at(-1)), { at: now, value }];
    const span = SPANS_MS.find((ms) => now - samples[0].at <= ms);
    const top = ceiling(Math.max(...samples.map((sample) => sample.value)));
    const runs = [];
    samples.forEach((sample, index) => {
      if (index === 0 || sample.at - samples[index - 1].at > GAP_MS) runs.push([]);
      runs.at(-1).push([100 - (100 * (now - sample.at)) / span, 100 - (100 * sample.value) / top]);
    });
    const trace = (run) => `M${run[0]}L${run.join(" ")}`;
    line.setAttribute("d", runs.map(trace).join(""));
    area.setAttribute("d", runs.map((run) => `${trace(run)}V100H${run[0][0]}Z`).join(""));
    fill(scale, ...labels([top, top / 2, 0].map(short.format)));
    fill(times, ...labels([`${span / 1000} s ago`, `${span / 2000} s`, "now"]));
  }

  return { add, clear: () => (samples = []) };
}
