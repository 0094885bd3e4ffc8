// Stripe Checkout as the checkout's payment provider.

import type { Bill, Payment, PaymentProvider } from "flashstock";
import Stripe from "stripe";
import { describe } from "./catalogue.ts";

/** Stripe keeps a key for 24 hours, and a session is made at most an hour before it closes. */
const KEY_OUTLASTS_SESSION_MS = 22 * 3600 * 1000;

interface Options {
  shopUrl: string;
  stripeKey: string;
  stripeWebhookSecret: string;
  stripeUrl?: string;
}

export class StripePayments implements PaymentProvider {
  readonly #stripe: Stripe;
  readonly #options: Options;

  constructor(options: Options) {
    const standIn = options.stripeUrl ? new URL(options.stripeUrl) : undefined;
    this.#stripe = new Stripe(
      options.stripeKey,
      standIn && { protocol: "http", host: standIn.hostname, port: standIn.port, telemetry: false },
    );
    this.#options = options;
  }

  async open(bill: Bill): Promise<Payment> {
    try {
      // A repeat shows the session as it was when it was made.
      return toPayment(await this.#stripe.checkout.sessions.retrieve(await this.#create(bill)));
    } catch (error) {
      // Under Stripe's 30 minutes are left. Had a session been made in time, its key would have given it again.
      const isTooLate = error instanceof Stripe.errors.StripeInvalidRequestError && error.param === "expires_at";
      if (isTooLate && Date.now() < bill.closesAt.getTime() + KEY_OUTLASTS_SESSION_MS) return { id: "", state: "closed" };
      throw error;
    }
  }

  // Stripe gives the same session for the same key and parameters, so nothing here may vary between calls.
  async #create({ orderId, items, closesAt }: Bill): Promise<string> {
    const orderPage = `${this.#options.shopUrl}/orders/${orderId}`;
    const { id } = await this.#stripe.checkout.sessions.create(
      {
        mode: "payment",
        // A bank debit can take longer than any hold.
        allowed_payment_method_types: ["card"],
        line_items: items.map(({ sku, quantity }) => {
          const { name, product } = describe(sku);
          return { quantity, price_data: { currency: "eur", unit_amount: product.cents, product_data: { name } } };
        }),
        metadata: { flashstock_order: orderId },
        expires_at: Math.floor(closesAt.getTime() / 1000),
        success_url: orderPage,
        cancel_url: orderPage,
      },
      { idempotencyKey: `session-${orderId}` },
    );
    return id;
  }

  async close({ id }: Payment): Promise<Payment> {
    try {
      return toPayment(await this.#stripe.checkout.sessions.expire(id));
    } catch (error) {
      if (!(error instanceof Stripe.errors.StripeInvalidRequestError)) throw error;
      // It was no longer open. The error does not say whether it was paid.
      return toPayment(await this.#stripe.checkout.sessions.retrieve(id));
    }
  }

  async refund({ id }: Payment): Promise<void> {
    const session = await this.#stripe.checkout.sessions.retrieve(id);
    try {
      await this.#stripe.refunds.create({ payment_intent: session.payment_intent as string });
    } catch (error) {
      if (!(error instanceof Stripe.errors.StripeError && error.code === "charge_already_refunded")) throw error;
    }
  }

  /** Gives nothing for a notice about something else. Throws if Stripe did not sign it. */
  readNotice(body: string, signature: string): { orderId: string; payment: Payment } | undefined {
    const event = this.#stripe.webhooks.constructEvent(body, signature, this.#options.stripeWebhookSecret);
    if (event.type !== "checkout.session.completed" && event.type !== "checkout.session.expired") return undefined;
    const orderId = event.data.object.metadata?.flashstock_order;
    return orderId ? { orderId, payment: toPayment(event.data.object) } : undefined;
  }
}

function toPayment({ id, status, payment_status, url }: Stripe.Checkout.Session): Payment {
  if (status === "expired") return { id, state: "closed" };
  if (status === "complete" && payment_status !== "unpaid") return { id, state: "paid" };
  return { id, state: "open", url: url ?? undefined };
}
