// The stand-in's books: Checkout Sessions in `payment` mode, and their refunds, as Stripe's API reference has them.

import { randomBytes } from "node:crypto";

const SHORTEST_SESSION_SECONDS = 30 * 60;
const LONGEST_SESSION_SECONDS = 24 * 60 * 60;
const SESSION_PARAMETERS = [
  /^(mode|expires_at|success_url|cancel_url)$/,
  /^(metadata|allowed_payment_method_types)\[\w+\]$/,
  /^line_items\[\d+\](\[quantity\]|\[price_data\](\[currency\]|\[unit_amount\]|\[product_data\]\[name\]))$/,
];

export interface Session {
  id: string;
  object: "checkout.session";
  mode: "payment";
  status: "open" | "complete" | "expired";
  payment_status: "unpaid" | "paid";
  payment_intent: string | null;
  amount_total: number;
  metadata: Record<string, string>;
  created: number;
  expires_at: number;
  url: string | null;
  success_url: string;
  cancel_url: string | null;
}

export interface Line {
  name: string;
  quantity: number;
  cents: number;
}

export interface Charge {
  session: Session;
  lines: Line[];
  refunded: boolean;
}

export class ApiError extends Error {
  constructor(
    readonly status: 400 | 401 | 404 | 409,
    message: string,
    readonly fields: { type?: string; code?: string; param?: string } = {},
  ) {
    super(message);
  }
}

export const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString("hex")}`;
export const nowSeconds = (): number => Math.floor(Date.now() / 1000);

export class Account {
  readonly sessions = new Map<string, { session: Session; lines: Line[] }>();
  /** By payment intent. */
  readonly charges = new Map<string, Charge>();

  constructor(private readonly notify: (type: string, session: Session) => void) {}

  create(form: URLSearchParams, origin: string): Session {
    const unknown = [...form.keys()].find((name) => !SESSION_PARAMETERS.some((known) => known.test(name)));
    if (unknown) throw new ApiError(400, `The stand-in does not know ${unknown}.`, { code: "parameter_unknown", param: unknown });
    if (required(form, "mode") !== "payment") throw new ApiError(400, "The stand-in has only payment mode.", { param: "mode" });

    const created = nowSeconds();
    const lasts = Number(form.get("expires_at") ?? created + LONGEST_SESSION_SECONDS) - created;
    if (!(lasts >= SHORTEST_SESSION_SECONDS && lasts <= LONGEST_SESSION_SECONDS)) {
      throw new ApiError(400, "A session lasts from 30 minutes to 24 hours.", { param: "expires_at" });
    }

    const lines: Line[] = [];
    do {
      const item = `line_items[${lines.length}]`;
      lines.push({
        name: required(form, `${item}[price_data][product_data][name]`),
        quantity: Number(required(form, `${item}[quantity]`)),
        cents: Number(required(form, `${item}[price_data][unit_amount]`)),
      });
    } while (form.has(`line_items[${lines.length}][quantity]`));

    const id = newId("cs_test");
    const metadata = [...form].filter(([name]) => name.startsWith("metadata["));
    const session: Session = {
      id,
      object: "checkout.session",
      mode: "payment",
      status: "open",
      payment_status: "unpaid",
      payment_intent: null,
      amount_total: lines.reduce((sum, { quantity, cents }) => sum + quantity * cents, 0),
      metadata: Object.fromEntries(metadata.map(([name, value]) => [name.slice("metadata[".length, -1), value])),
      created,
      expires_at: created + lasts,
      url: `${origin}/c/pay/${id}`,
      success_url: required(form, "success_url"),
      cancel_url: form.get("cancel_url"),
    };
    this.sessions.set(id, { session, lines });
    setTimeout(() => session.status === "open" && this.expire(id), lasts * 1000).unref();
    return session;
  }

  find(id: string): { session: Session; lines: Line[] } {
    const found = this.sessions.get(id);
    if (!found) throw new ApiError(404, `There is no session ${id}.`, { code: "resource_missing" });
    return found;
  }

  expire(id: string): Session {
    const { session } = this.find(id);
    if (session.status !== "open") throw new ApiError(400, "Only an open session can be expired.");
    session.status = "expired";
    session.url = null;
    this.notify("checkout.session.expired", session);
    return session;
  }

  /** The buyer presses Pay. It charges only an open session. */
  pay(id: string): Session {
    const { session, lines } = this.find(id);
    if (session.status !== "open") return session;
    session.status = "complete";
    session.payment_status = "paid";
    session.payment_intent = newId("pi");
    session.url = null;
    this.charges.set(session.payment_intent, { session, lines, refunded: false });
    this.notify("checkout.session.completed", session);
    return session;
  }

  refund(form: URLSearchParams): object {
    const intent = required(form, "payment_intent");
    const charge = this.charges.get(intent);
    if (!charge) throw new ApiError(400, `There is no payment ${intent}.`, { code: "resource_missing" });
    if (charge.refunded) throw new ApiError(400, "The charge was refunded before.", { code: "charge_already_refunded" });
    charge.refunded = true;
    return {
      id: newId("re"),
      object: "refund",
      status: "succeeded",
      payment_intent: intent,
      amount: charge.session.amount_total,
    };
  }
}

function required(form: URLSearchParams, name: string): string {
  const value = form.get(name);
  if (!value) throw new ApiError(400, `${name} is required.`, { code: "parameter_missing", param: name });
  return value;
}
