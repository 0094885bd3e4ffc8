// Walks a list by the API's cursors, so that a panel only ever holds one page.

import { el } from "./dom.js";

export function pager(section, onTurn) {
  const cursors = [];
  let next = null;
  const button = (text, move) => el("button", { onclick: () => turn(move) }, text);
  const back = button("Previous", () => cursors.pop());
  const forward = button("Next", () => cursors.push(next));
  const place = el("span", { className: "muted" });
  const node = el("div", { className: "pager", hidden: true }, place, back, forward);
  section.append(node);

  function turn(move) {
    move();
    // The next cursor is not known until this page arrives.
    forward.disabled = true;
    onTurn();
  }

  return {
    after: () => cursors.at(-1),
    rewind: () => turn(() => cursors.splice(0)),
    arrived(page) {
      next = page.next;
      back.disabled = cursors.length === 0;
      forward.disabled = !next;
      node.hidden = back.disabled && forward.disabled;
      place.textContent = `Page ${cursors.length + 1}`;
    },
  };
}
