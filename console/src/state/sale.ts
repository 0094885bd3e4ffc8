// Where a sale is in its life, and what can be said of it there.

import type { Sale, SaleStock } from "../api/types";
import { hasPassed } from "../clock";
import { moment } from "../format";
import type { State } from "./labels";

export type Phase = "upcoming" | "presale" | "open" | "paused" | "ended" | "cancelled" | "archived";

/** In the service's order of precedence. */
export function phaseOf(sale: Sale): Phase {
  if (sale.archived) return "archived";
  if (sale.cancelled) return "cancelled";
  if (hasPassed(sale.ends_at)) return "ended";
  if (sale.paused) return "paused";
  if (sale.starts_at === null || hasPassed(sale.starts_at)) return "open";
  return hasPassed(sale.presale_starts_at) ? "presale" : "upcoming";
}

export const isOver = (sale: Sale): boolean => ["ended", "cancelled", "archived"].includes(phaseOf(sale));

/** An open sale's badge says what a buyer would find, so it is undefined until its `shelf` is known. */
export function saleState(sale: Sale, shelf: SaleStock | null | undefined): State | undefined {
  const phase = phaseOf(sale);
  if (phase !== "open") return phase;
  if (!shelf) return undefined;
  const { skus, truncated, more_at } = shelf;
  const inStock = skus.filter(({ stock }) => stock > 0);
  if (inStock.some(({ waitlist_first }) => !waitlist_first)) return "open";
  if (truncated) return "running";
  if (skus.length === 0) return "nothing_to_sell";
  if (inStock.length > 0) return "waitlist_first";
  if (skus.some(({ state }) => state === "all_held")) return "all_held";
  if (more_at) return "more_to_come";
  return skus.some(({ sold }) => sold > 0) ? "sold_out" : "no_stock";
}

/** Completes "It …". */
export function phaseInWords(sale: Sale): string {
  const words: Record<Phase, string> = {
    upcoming: `opens ${moment(sale.starts_at ?? 0)}`,
    presale: "is in its presale",
    open: "is open",
    paused: "is paused",
    ended: "has ended",
    cancelled: "is cancelled",
    archived: "is archived",
  };
  return words[phaseOf(sale)];
}

export interface Milestone {
  title: string;
  at: string;
}

/** Its times, less those that will never come. */
export function milestones(sale: Sale): Milestone[] {
  const { presale_starts_at, starts_at, ends_at, paused } = sale;
  const all: [at: string | null, past: string, coming: string][] = [
    [presale_starts_at, "Presale from", "Presale from"],
    [starts_at, paused || isOver(sale) ? "Opening time" : "Opened", paused ? "Opening time" : "Opens"],
    [ends_at, "Ended", "Ends"],
  ];
  return all.flatMap(([at, past, coming]) => {
    if (at === null || (isOver(sale) && !hasPassed(at))) return [];
    return { title: hasPassed(at) ? past : coming, at };
  });
}

/** The one that a list shows: its opening while that is ahead, and then its end. */
export function mainMilestone(sale: Sale): Milestone | undefined {
  const sought = sale.starts_at !== null && !hasPassed(sale.starts_at) ? sale.starts_at : sale.ends_at;
  return milestones(sale).find(({ at }) => at === sought);
}
