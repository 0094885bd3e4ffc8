import { Logger } from "@vendure/core";
import { FlashstockError, type Refusal } from "./client";
import { LOGGER_CONTEXT } from "./options";

/** A refusal of flashstock's, or one in its terms. */
export type Refused = Pick<Refusal, "sku" | "limit"> & { code: string };

const UNAVAILABLE: Refused = { code: "unavailable" };

/** For Vendure's errors, which carry one string: the code, a colon and a sentence for the customer. */
export function describe(refused: Refused): string {
  return `${refused.code}: ${sentence(refused)}`;
}

export function sentence({ code, sku, limit }: Refused): string {
  switch (code) {
    case "insufficient_stock":
      return `There is not enough left of ${sku ?? "an item"}.`;
    case "buyer_limit_reached":
      return `The limit is ${String(limit)} for each customer.`;
    case "order_limit_exceeded":
      return `The limit is ${String(limit)} for each order.`;
    case "buyer_required":
      return "Please sign in or give your details first.";
    case "sale_not_started":
      return "The sale has not started yet.";
    case "sale_paused":
      return "The sale is paused.";
    case "sale_ended":
      return "The sale has ended.";
    case "sale_cancelled":
      return "The sale has been cancelled.";
    case "part_only":
      return `${sku ?? "An item"} is not sold by itself.`;
    case "waitlist_first":
      return "People on the waiting list come first.";
    case "order_confirmed":
      return "This order has already been paid.";
    case "payment_open":
      return "A payment for this order is under way.";
    case "payment_incomplete":
      return "The payment did not complete the order in time.";
    case "order_cancelled":
      return "The order was cancelled.";
    case "unknown_order":
      return "You have no such reservation.";
    case "hold_expired":
      return "Your reservation has ended.";
    case "order_changed":
      return "Your reservation has just changed. Please try again.";
    case "order_in_payment":
      return "This reservation is already in another order.";
    case "order_has_hold":
      return "Your order has other items reserved. Pay for them or remove them first.";
    case "order_refused":
      return "Your reservation cannot be added to this order.";
    case "unavailable":
      return "The stock cannot be checked just now. Please try again.";
    default:
      return `${sku ?? "An item"} cannot be bought.`;
  }
}

/** To the customer, no answer from flashstock is one more refusal. */
export async function orUnavailable<T>(attempt: () => Promise<T>): Promise<T | Refused> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof FlashstockError)) throw error;
    Logger.warn(error.message, LOGGER_CONTEXT);
    return UNAVAILABLE;
  }
}
