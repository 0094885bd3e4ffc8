// What has become of an order.

import type { Allocation, Line, Order } from "../api/types";
import { quoted } from "../format";
import type { State } from "./labels";

/** What its buyer still has. */
export const keptLines = ({ items }: Order): Line[] =>
  items.map(({ sku, quantity, returned }) => ({ sku, quantity: quantity - returned })).filter(({ quantity }) => quantity > 0);

export function orderState(order: Order): State {
  if (!order.items.some(({ returned }) => returned > 0)) return order.status;
  return keptLines(order).length > 0 ? "partly_returned" : "returned";
}

/** Where the units that it gives up go. `allocation` is its own, once that is known. */
export function whereUnitsGo(order: Order, allocation: Allocation | null | undefined): string {
  if (order.allocation === null || allocation?.released_at) return "The units go back to the stock.";
  const back = `What came from the allocation ${quoted(order.allocation)} goes back there`;
  return allocation ? `${back}, and not on sale.` : `${back}, unless that has been released.`;
}
