// Keeps the panels fresh without becoming a load on the service during a drop.

import { $, fill } from "./dom.js";

const troubles = new Map();
const refreshers = [];

/**
 * Shows what `load` returns, again and again. After each answer it rests for `everyMs`, or for
 * `restFactor` times as long as the answer took; a hidden tab asks for nothing. Returns a function
 * that refreshes at once and discards any answer still on its way.
 */
export function poll({ everyMs, restFactor = 4, afterChanges = true, load, show }) {
  let timer;
  let latest = 0;
  async function refresh() {
    clearTimeout(timer);
    const turn = ++latest;
    const started = performance.now();
    try {
      const answer = await load();
      if (turn !== latest) return;
      show(answer);
      troubles.delete(refresh);
    } catch (failure) {
      if (turn !== latest) return;
      troubles.set(refresh, failure.message);
    }
    showTrouble();
    timer = setTimeout(whenVisible, Math.max(everyMs, restFactor * (performance.now() - started)));
  }
  function whenVisible() {
    if (document.hidden) timer = setTimeout(whenVisible, 500);
    else refresh();
  }
  if (afterChanges) refreshers.push(refresh);
  addEventListener("keychange", refresh);
  timer = setTimeout(whenVisible);
  return refresh;
}

/** For when the operator has changed something. */
export function refreshAll() {
  for (const refresh of refreshers) refresh();
}

function showTrouble() {
  const [message] = troubles.values();
  $("#trouble").hidden = !message;
  fill($("#trouble"), message && `Not up to date. ${message}`);
}
