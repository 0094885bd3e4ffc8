// Builds the page from nodes. Strings only ever become text nodes, so a name cannot be markup.

export const $ = (selector) => document.querySelector(selector);

export function el(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** Users' text, isolated so that a right-to-left name cannot reorder what is around it. */
export const name = (text) => el("bdi", {}, text);
export const pill = (tone, text) => el("span", { className: `pill ${tone}` }, text);
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const clock = (time) => new Date(time).toLocaleTimeString([], { hourCycle: "h23" });
export const moment = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** A description list of the [term, value] pairs that have a value. */
export function facts(className, pairs) {
  const known = pairs.filter(([, value]) => value);
  const groups = known.map(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]);
  const children = className === "figures" ? groups.map((pair) => el("div", {}, ...pair)) : groups.flat();
  return el("dl", { className }, ...children);
}

/** A bar divided in proportion to `shares`, whose keys are the colours' classes. */
export function bar(shares) {
  const parts = Object.entries(shares).map(([className, share]) => {
    const part = el("span", { className });
    part.style.flexGrow = share;
    return part;
  });
  return el("div", { className: "bar", ariaHidden: "true" }, ...parts);
}

/** Leaves equal content alone, so that a selection survives and a live region stays quiet. */
export function fill(node, ...children) {
  const fresh = el("div", {}, ...children).childNodes;
  const same = fresh.length === node.childNodes.length
    && [...fresh].every((child, index) => child.isEqualNode(node.childNodes[index]));
  if (!same) node.replaceChildren(...fresh);
}

/**
 * Returns a function that shows a list in `parent`. An item keeps its node from one call to the
 * next, so a refresh never takes a button from under the pointer or the focus.
 */
export function keyedList(parent, keyOf, create) {
  let shown = new Map();
  return (items) => {
    const next = new Map(items.map((item) => [keyOf(item), shown.get(keyOf(item)) ?? create(item)]));
    for (const [key, { node }] of shown) if (!next.has(key)) node.remove();
    items.forEach((item, index) => {
      const { node, update } = next.get(keyOf(item));
      update?.(item);
      if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
    });
    shown = next;
  };
}

let toastTimer;

export function toast(...children) {
  fill($("#toast"), ...children);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill($("#toast")), 5000);
}
