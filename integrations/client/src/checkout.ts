// The checkout protocol. An order has at most one payment session, and its hold follows that session:
// confirmed when it is paid, and released only when it is closed.
//
// Nothing is stored here. The extension of the hold records that payment began, when and for what, and the
// provider finds the session by the order's id. So any process can take up any order, after a crash too.

import { cancelledSales, strandedHolds } from "./cancelled";
import type { Flashstock } from "./client";
import { confirmPaid } from "./paid";
import type { Bill, Payment, PaymentProvider } from "./provider";
import { FlashstockError, type Refusal, type Result, unwrap } from "./result";
import type { Body, Line, Order } from "./types";
import { sameUnits } from "./units";

const MINUTE_MS = 60_000;
/** A session ends by itself after this, if the shop is not there to close it. */
const SESSION_MS = 60 * MINUTE_MS;
/** A hold in payment outlives its session, with time to spare for a late notice. */
const HOLD_MS = 180 * MINUTE_MS;
/** The service's limit, less a minute for the difference between its clock and ours. */
const LONGEST_HOLD_MS = (24 * 60 - 1) * MINUTE_MS;
const SWEPT_AT_ONCE = 8;
const IN_PAYMENT: Refusal = {
  title: "Conflict",
  status: 409,
  code: "order_in_payment",
  detail: "The payment of this order has begun.",
};

export interface CheckoutOptions {
  flashstock: Flashstock;
  provider: PaymentProvider;
  /** How long a buyer has to start paying, and again to finish. 600 by default, and at most 3,600. */
  paySeconds?: number;
}

export type Outcome =
  /** Send the buyer to `payment.url`. */
  | { status: "paying"; order: Order; payment: Payment; payBy: Date }
  /** Held, and payment has not begun. */
  | { status: "held"; order: Order }
  /** The buyer has the units. */
  | { status: "confirmed"; order: Order }
  /** The hold is over, and nothing was charged. */
  | { status: "released"; order: Order }
  /** The hold was ended behind the checkout's back while the buyer paid, and the money went back. */
  | { status: "refunded"; order: Order };

export class Checkout {
  readonly #flashstock: Flashstock;
  readonly #provider: PaymentProvider;
  readonly #paySeconds: number;
  /** For each cancelled sale, the holds whose payment may still be open. It only saves work: a new process lists them again. */
  readonly #stranded = new Map<string, Set<Order>>();

  constructor({ flashstock, provider, paySeconds = 600 }: CheckoutOptions) {
    if (!Number.isInteger(paySeconds) || paySeconds < 1 || paySeconds * 1000 > SESSION_MS) {
      throw new RangeError("`paySeconds` must be a whole number from 1 to 3,600");
    }
    this.#flashstock = flashstock;
    this.#provider = provider;
    this.#paySeconds = paySeconds;
  }

  /**
   * Holds a cart. `attempt` names this try at buying, such as a random value in the page's form: a repeat of it
   * gives the same order. A cart's id will not do, since a buyer who comes back would get their lapsed hold.
   */
  hold(attempt: string, cart: Omit<Body<"POST /orders">, "hold_seconds">): Promise<Result<Order>> {
    return this.#flashstock.placeOrder({ ...cart, hold_seconds: this.#paySeconds }, { idempotencyKey: attempt });
  }

  /** Gives a hold other lines, all or nothing. Once its payment has begun, this is `order_in_payment`. */
  async change(orderId: string, items: Line[]): Promise<Result<Order>> {
    if (await this.#bill(orderId)) return { ok: false, refusal: IN_PAYMENT };
    const amended = await this.#flashstock.amend(orderId, items);
    const bill = amended.ok && (await this.#bill(orderId));
    if (!bill || sameUnits(bill.items, amended.value.items)) return amended;
    // Another request began the payment meanwhile, for the old lines.
    await this.release(orderId);
    return { ok: false, refusal: IN_PAYMENT };
  }

  /** Begins the payment of a hold or an offer, or goes on with it. */
  async pay(orderId: string): Promise<Outcome> {
    const order = await this.#order(orderId);
    return this.#follow(order, (await this.#bill(order.id)) ?? (await this.#begin(order)));
  }

  /**
   * Brings an order in line with its payment. Call it for each of the provider's notices, with the payment that
   * it tells of, and answer the notice only afterwards. Without a payment, it asks the provider.
   */
  async settle(orderId: string, payment?: Payment): Promise<Outcome> {
    const order = await this.#order(orderId);
    return this.#follow(order, await this.#bill(order.id), { payment });
  }

  /** The buyer gives up. If they have paid meanwhile, the order is confirmed instead. */
  async release(orderId: string): Promise<Outcome> {
    const order = await this.#order(orderId);
    // Another request may be beginning the payment just now. Only a closed session rules that out.
    return this.#follow(order, (await this.#bill(order.id)) ?? (await this.#begin(order)), { giveUp: true });
  }

  /**
   * Ends the payments whose time is up or whose sale is cancelled, in one sale or, with `{}`, in all. Call it every
   * few seconds, from any number of processes. It takes every hold there that was extended by an hour or more for
   * one of its own. Failures are thrown together at the end, so that one order cannot hold up the others.
   */
  async sweep(scope: { sale?: string }): Promise<Outcome[]> {
    const steps = this.#sweepSteps(scope.sale);
    const outcomes: Outcome[] = [];
    const errors: unknown[] = [];
    const work = async (): Promise<void> => {
      for await (const step of steps) {
        try {
          const outcome = await step();
          if (outcome) outcomes.push(outcome);
        } catch (error) {
          errors.push(error);
        }
      }
    };
    await Promise.all(Array.from({ length: SWEPT_AT_ONCE }, work));
    if (errors.length > 0) throw new AggregateError(errors, `${errors.length} holds could not be settled, and are kept`);
    return outcomes;
  }

  /** Cancelled sales come first, since any payment there would have to be refunded. */
  async *#sweepSteps(sale: string | undefined): AsyncGenerator<() => Promise<Outcome | undefined>> {
    const cancelled = await cancelledSales(this.#flashstock, sale);
    // A sale that was never used can be deleted, and its name used again.
    for (const name of sale === undefined ? this.#stranded.keys() : [sale]) {
      if (!cancelled.includes(name)) this.#stranded.delete(name);
    }
    for (const name of cancelled) {
      const holds = this.#stranded.get(name) ?? new Set(await strandedHolds(this.#flashstock, name));
      this.#stranded.set(name, holds);
      for (const order of holds) yield () => this.#endStranded(order, holds);
    }

    const to = new Date(Date.now() - this.#paySeconds * 1000).toISOString();
    for await (const order of this.#flashstock.orders({ sale, status: "held", to, limit: 1000 })) {
      yield () => this.#endIfOverdue(order);
    }
  }

  async #endStranded(order: Order, remaining: Set<Order>): Promise<Outcome | undefined> {
    const bill = await this.#bill(order.id);
    const outcome = bill && (await this.#follow(order, bill, { giveUp: true }));
    if (outcome?.status !== "paying") remaining.delete(order);
    return outcome;
  }

  async #endIfOverdue(order: Order): Promise<Outcome | undefined> {
    const bill = await this.#bill(order.id);
    return bill && this.#payBy(bill) <= new Date() ? this.#follow(order, bill) : undefined;
  }

  async #follow(order: Order, bill: Bill | undefined, news: { payment?: Payment; giveUp?: boolean } = {}): Promise<Outcome> {
    if (order.status === "confirmed") return { status: "confirmed", order };
    if (!bill) return this.#withoutPayment(order.id, news.payment);
    // A provider forgets its keys in time, and would try to make a second session.
    if (!news.payment && order.status === "cancelled" && bill.closesAt <= new Date()) return { status: "released", order };

    let payment = news.payment ?? (await this.#provider.open(bill));
    const payBy = this.#payBy(bill);
    if (payment.state === "open" && (news.giveUp || order.status !== "held" || payBy <= new Date())) {
      payment = await this.#provider.close(payment);
    }
    switch (payment.state) {
      case "open":
        return { status: "paying", order, payment, payBy };
      case "closed":
        return this.#cancel(order.id);
      case "paid": {
        const confirmed = await confirmPaid(this.#flashstock, order.id, bill.items);
        if (confirmed.ok) return { status: "confirmed", order: confirmed.value };
        await this.#provider.refund(payment);
        return { status: "refunded", order: await this.#order(order.id) };
      }
    }
  }

  async #withoutPayment(orderId: string, payment: Payment | undefined): Promise<Outcome> {
    if (payment) throw new FlashstockError(`payment ${payment.id} was not begun by this checkout for order ${orderId}`);
    const order = await this.#order(orderId);
    return { status: order.status === "held" || order.status === "confirmed" ? order.status : "released", order };
  }

  async #cancel(orderId: string): Promise<Outcome> {
    const cancelled = await this.#flashstock.cancel(orderId);
    if (cancelled.refusal?.code === "order_confirmed") return { status: "confirmed", order: await this.#order(orderId) };
    return { status: "released", order: unwrap(cancelled) };
  }

  /** Gives no bill if the hold is over. */
  async #begin(order: Order): Promise<Bill | undefined> {
    if (order.status !== "held") return undefined;
    const end = Math.min(Date.now() + HOLD_MS, Date.parse(order.created_at) + LONGEST_HOLD_MS);
    const extended = await this.#flashstock.extend(order.id, Math.max(1, Math.floor((end - Date.now()) / 1000)));
    const bill = await this.#bill(order.id);
    // The service may not have reached this hold yet.
    if (!bill && extended.refusal?.code === "sale_cancelled") await this.#cancel(order.id);
    if (bill || extended.refusal?.status === 409) return bill;
    unwrap(extended);
    throw new FlashstockError(
      `order ${order.id} cannot be held for the hour that a payment may take: a hold ends within 24 hours`,
    );
  }

  /** From the first extension that outlasts a session, so that all who ask get the same bill. */
  async #bill(orderId: string): Promise<Bill | undefined> {
    for await (const event of this.#flashstock.orderEvents(orderId)) {
      if (event.type !== "order.extended") continue;
      const closesAt = new Date(Date.parse(event.at) + SESSION_MS);
      const items = event.items.map(({ sku, quantity }) => ({ sku, quantity }));
      if (closesAt < new Date(event.expires_at)) return { orderId, items, closesAt };
    }
    return undefined;
  }

  #payBy(bill: Bill): Date {
    return new Date(bill.closesAt.getTime() - SESSION_MS + this.#paySeconds * 1000);
  }

  async #order(id: string): Promise<Order> {
    return unwrap(await this.#flashstock.getOrder(id));
  }
}
