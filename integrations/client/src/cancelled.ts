// A cancelled sale ends its holds without the shop, whose payment sessions are then still open.

import type { Flashstock } from "./client";
import type { Order } from "./types";

/** No hold lasts longer, and so no payment for one. */
const LONGEST_HOLD_MS = 24 * 3600 * 1000;

/** The names of the cancelled sales, among all of them or only `sale`. */
export async function cancelledSales(flashstock: Flashstock, sale?: string): Promise<string[]> {
  if (sale !== undefined) {
    const { value } = await flashstock.call("GET /sales/{sale}", { path: { sale } });
    return value?.cancelled ? [sale] : [];
  }
  const names: string[] = [];
  for (const archived of [false, true]) {
    for await (const { sales } of flashstock.pages("GET /sales", { query: { ended: true, archived, limit: 1000 } })) {
      names.push(...sales.filter(({ cancelled }) => cancelled).map(({ sale }) => sale));
    }
  }
  return names;
}

/** The orders of a cancelled sale that may have an open payment. There will never be more. */
export async function strandedHolds(flashstock: Flashstock, sale: string): Promise<Order[]> {
  const from = new Date(Date.now() - LONGEST_HOLD_MS).toISOString();
  const holds = new Map<string, Order>();
  // In this order, so that a hold which the service cancels meanwhile is in one of the lists.
  for (const status of ["held", "cancelled"] as const) {
    for await (const order of flashstock.orders({ sale, status, from, limit: 1000 })) holds.set(order.id, order);
  }
  return [...holds.values()];
}
