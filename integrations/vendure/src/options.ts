import type { Customer, Injector, Order, RequestContext } from "@vendure/core";

export const OPTIONS = Symbol("FLASHSTOCK_OPTIONS");
export const LOGGER_CONTEXT = "FlashstockPlugin";

export interface FlashstockOptions {
  /** The service's address, such as `http://127.0.0.1:8080`. */
  url: string;
  /** A shop key of the service. `flashstock dev` needs none. */
  key?: string;
  /** How long a customer has to pay. 600 by default, and at most 3,600. */
  holdSeconds?: number;
  /** How long to wait for one answer from flashstock. 5,000 by default. */
  timeoutMs?: number;
  /** A customer's name in flashstock. Their id by default. */
  buyer?: (customer: Customer) => string;
  /** Whether a customer may buy in a presale. Nobody may by default. */
  isPresale?: (ctx: RequestContext, customer: Customer) => boolean | Promise<boolean>;
  /** One of the service's `pass_secrets`. Without it, `flashstockPass` gives no passes. */
  passSecret?: string;
  /** The place for a shop's checks against bots. Every signed-in customer may by default. */
  mayHavePass?: (ctx: RequestContext, customer: Customer, sale: string) => boolean | Promise<boolean>;
  /** A customer's chances in a sale's draw, from 1 to 100. 1 by default. */
  passWeight?: (ctx: RequestContext, customer: Customer, sale: string) => number | Promise<number>;
  /** The codes of payment handlers that the storefront calls after the money has been taken. */
  prepaidHandlers?: string[];
  /**
   * Ends an order's payment at its provider, and says whether it can no longer be paid. The units stay held until
   * it says so, and the order stays in `ArrangingPayment`. A throw counts as false.
   * Vendure may have deleted the order.
   */
  closePayment?: (ctx: RequestContext, order: Pick<Order, "id" | "code">, injector: Injector) => boolean | Promise<boolean>;
}

type Defaulted = "holdSeconds" | "timeoutMs" | "buyer" | "isPresale" | "mayHavePass" | "prepaidHandlers";
export type Options = FlashstockOptions & Required<Pick<FlashstockOptions, Defaulted>>;

export function withDefaults(given: FlashstockOptions): Options {
  const holdSeconds = given.holdSeconds ?? 600;
  if (!Number.isInteger(holdSeconds) || holdSeconds < 1 || holdSeconds > 3600) {
    throw new RangeError("FlashstockPlugin: `holdSeconds` must be a whole number from 1 to 3,600");
  }
  const timeoutMs = given.timeoutMs ?? 5000;
  if (!Number.isInteger(timeoutMs) || timeoutMs < 1) {
    throw new RangeError("FlashstockPlugin: `timeoutMs` must be a whole number from 1");
  }
  if (given.passSecret !== undefined && Buffer.byteLength(given.passSecret) < 32) {
    throw new RangeError("FlashstockPlugin: `passSecret` must be one of the service's `pass_secrets`, of 32 bytes or more");
  }
  return {
    ...given,
    holdSeconds,
    timeoutMs,
    buyer: given.buyer ?? ((customer) => String(customer.id)),
    isPresale: given.isPresale ?? (() => false),
    mayHavePass: given.mayHavePass ?? (() => true),
    prepaidHandlers: given.prepaidHandlers ?? [],
  };
}
