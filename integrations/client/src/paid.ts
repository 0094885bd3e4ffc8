import type { Flashstock } from "./client";
import { type Result, unwrap } from "./result";
import type { Line, Order } from "./types";

/**
 * Call it once `items` have been paid for, as often as you like. If it is `ok`, the order is confirmed with those
 * items. If it is refused, the order is cancelled for good, so you can refund it and no later call will confirm it.
 */
export async function confirmPaid(flashstock: Flashstock, orderId: string, items: Line[]): Promise<Result<Order>> {
  const paid = { items, reacquire: true };
  let confirmed = await flashstock.confirm(orderId, paid);
  if (confirmed.refusal?.code === "order_changed") {
    // If the units that were paid for are gone, this is refused, and so is the second confirm.
    await flashstock.amend(orderId, items);
    confirmed = await flashstock.confirm(orderId, paid);
  }
  if (confirmed.ok) return confirmed;

  // Any other refusal is a fault of the call, and no reason to take the order from its buyer.
  if (confirmed.refusal.status !== 409 && confirmed.refusal.code !== "buyer_required") unwrap(confirmed);
  const cancelled = await flashstock.cancel(orderId);
  if (cancelled.refusal?.code === "order_confirmed") return flashstock.getOrder(orderId);
  unwrap(cancelled);
  return confirmed;
}
