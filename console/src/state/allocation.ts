// What an allocation has left, and what can be ordered from it.
//
// It lists a bundle beside its parts, so 20 tickets and their 20 places are two rows of the same 20 units.

import type { Allocation, Line, Listing } from "../api/types";
import type { State } from "./labels";

export function allocationState({ released_at, items }: Allocation): State {
  if (released_at) return "released";
  return items.some(({ remaining }) => remaining > 0) ? "open" : "none_left";
}

export interface Account {
  sku: string;
  quantity: number;
  remaining: number;
  released: number;
  /** By its orders. For a released one, as of its release. */
  used: number;
}

export function accounts({ items, released_items = [] }: Allocation): Account[] {
  const bySku = new Map(released_items.map(({ sku, quantity }) => [sku, quantity]));
  return items.map((item) => {
    const released = bySku.get(item.sku) ?? 0;
    return { ...item, released, used: item.quantity - item.remaining - released };
  });
}

/** Each unit once: a part counts only beyond what the bundles among `lines` take of it. */
export function withoutParts(lines: Line[], skus: Listing[]): Line[] {
  const left = new Map(lines.map(({ sku, quantity }) => [sku, quantity]));
  for (const { sku, uses } of skus.filter(({ sku, uses }) => left.has(sku) && uses.length > 0)) {
    const whole = Math.min(left.get(sku) ?? 0, ...uses.map((part) => Math.floor((left.get(part.sku) ?? 0) / part.quantity)));
    left.set(sku, whole);
    for (const part of uses) left.set(part.sku, (left.get(part.sku) ?? 0) - whole * part.quantity);
  }
  return [...left].map(([sku, quantity]) => ({ sku, quantity })).filter(({ quantity }) => quantity > 0);
}

/** The most that could be ordered of each of `skus` that it covers. Its own tickets come first, and bare parts last. */
export function orderable({ items }: Allocation, skus: Listing[], closedSales: string[]): Line[] {
  const left = new Map(items.map(({ sku, remaining }) => [sku, remaining]));
  for (const { sku, allocated, shortfall } of skus.filter(({ sku }) => left.has(sku))) {
    left.set(sku, Math.max(Math.min(left.get(sku) ?? 0, allocated - shortfall), 0));
  }
  const isCovered = ({ sku, uses }: Listing): boolean => left.has(sku) || uses.every((part) => left.has(part.sku));
  const isForSale = ({ archived, part_only, sale }: Listing): boolean =>
    !archived && !part_only && !closedSales.includes(sale ?? "");
  const most = ({ sku, uses, own_stock }: Listing): number =>
    Math.min(
      left.get(sku) ?? own_stock ?? Infinity,
      ...uses.map((part) => Math.floor((left.get(part.sku) ?? 0) / part.quantity)),
    );
  const parts = new Set(skus.flatMap(({ uses }) => uses.map(({ sku }) => sku)));
  const rank = ({ sku }: Listing): number => (parts.has(sku) ? 2 : left.has(sku) ? 0 : 1);
  return skus
    .filter((listing) => isCovered(listing) && isForSale(listing))
    .sort((a, b) => rank(a) - rank(b))
    .map((listing) => ({ sku: listing.sku, quantity: most(listing) }));
}
