// What can be said of a SKU.

import type { Listing } from "../api/types";
import { number } from "../format";
import type { State } from "./labels";

/** `isClaimed` if a purchase is known to be refused for a waitlist. */
export function skuState({ state, archived, part_only, sold, allocated }: Listing, isClaimed = false): State {
  if (archived) return "archived";
  if (part_only) return "part_only";
  if (state === "on_sale" && isClaimed) return "waitlist_first";
  if (state !== "sold_out") return state;
  if (allocated > 0) return "set_aside";
  return sold > 0 ? "sold_out" : "no_stock";
}

/** The API counts what is set aside among the held. */
export const inHolds = ({ held, allocated }: { held: number; allocated: number }): number => held - allocated;

/** The count that a change of stock acts on. A bundle's parts may allow fewer. */
export const ownStockInWords = ({ uses }: Listing, units: number): string =>
  `${number(units)} ${uses.length > 0 ? "left of its own cap" : "in stock"}`;

export function rulesInWords(hasSale: boolean, isPartOnly: boolean): string {
  if (isPartOnly) return "The times and limits are those of the SKUs that use it.";
  return hasSale
    ? "That sale's times and limits apply."
    : "In no sale, it has no opening time and no limit, so anybody can buy it.";
}
