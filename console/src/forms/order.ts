// What the forms that change an order share.

import { asFailure, refusal } from "../api/client";
import { useLive } from "../api/live";
import { readAllocation, readOrder } from "../api/reads";
import type { Line, Order } from "../api/types";
import { units } from "../format";
import { keptLines, whereUnitsGo } from "../state/order";

export const at = ({ id }: Order): { params: { path: { id: string } } } => ({ params: { path: { id } } });
export const named = ({ id }: Order): string => `order ${id}`;

const sorted = (lines: Line[]): string[] => lines.map(({ sku, quantity }) => `${quantity} ${sku}`).sort();
export const areSame = (some: Line[], others: Line[]): boolean => sorted(some).join("\n") === sorted(others).join("\n");

/**
 * Refuses if the order is no longer as its form showed it, since the change could then undo or repeat a colleague's.
 * `isOwnChange` tells whether an earlier try of ours explains it.
 */
export async function checkUnchanged(shown: Order, signal: AbortSignal, isOwnChange: (now: Order) => boolean): Promise<void> {
  const now = await readOrder(shown.id, signal).catch((error: unknown) => {
    throw asFailure(error).leavesDoubt ? refusal("The service is not answering, so this was not sent. Try again.") : error;
  });
  const hasSameLines = areSame(keptLines(now), keptLines(shown));
  if ((hasSameLines && now.buyer === shown.buyer) || isOwnChange(now)) return;
  const change = hasSameLines ? "Its buyer has changed" : `It now has ${units(keptLines(now)) || "nothing left"}`;
  throw refusal(`The order has changed since you opened this. ${change}. Close this, and look at its timeline.`);
}

export function useWhereUnitsGo(order: Order): string {
  const name = order.allocation;
  const live = useLive([name], async ({ signal }) => (name === null ? null : await readAllocation(name, signal)));
  return whereUnitsGo(order, live.data.value);
}
