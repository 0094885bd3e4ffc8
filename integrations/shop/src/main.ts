// The shop: its routes, and the timer that ends unpaid checkouts. It has no database.

import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "@hono/node-server";
import { Checkout, Flashstock, signPass, unwrap } from "flashstock";
import { type Context, Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { csrf } from "hono/csrf";
import { HTTPException } from "hono/http-exception";
import Stripe from "stripe";
import { DROP, PRODUCTS } from "./catalogue.ts";
import * as pages from "./pages.ts";
import { settings } from "./settings.ts";
import { StripePayments } from "./stripe.ts";

const flashstock = new Flashstock({ url: settings.flashstockUrl, key: settings.flashstockKey });
const provider = new StripePayments(settings);
const checkout = new Checkout({ flashstock, provider, paySeconds: settings.paySeconds });

const app = new Hono();
app.use(csrf({ origin: settings.shopUrl }));

// Anybody may be anybody here. A real shop puts its own accounts, and its checks for bots, in their place.
const signedIn = (c: Context): string | undefined => getCookie(c, "buyer");
app.post("/sign-in", async (c) => {
  setCookie(c, "buyer", await field(c, "name"), { httpOnly: true, sameSite: "Lax" });
  return c.redirect(PRODUCTS.find(({ sale }) => sale === c.req.query("sale"))?.path ?? "/", 303);
});

// The widget takes it from here, and sends only those who got a pair to /pay.
for (const product of PRODUCTS) {
  app.get(product.path, (c) => {
    const buyer = signedIn(c);
    const pass = buyer && signPass({ secret: settings.passSecret, buyer, sale: product.sale, seconds: 6 * 3600 });
    return c.html(pages.withWidget(product, buyer, pass), 200, { "Cache-Control": "no-store" });
  });
}

// The same drop without the widget.
app.get("/plain", async (c) => {
  const sale = unwrap(await flashstock.call("GET /sales/{sale}/stock", { path: { sale: DROP.sale } }));
  return c.html(pages.plain(DROP, sale, signedIn(c)));
});

app.post("/hold", async (c) => {
  const buyer = signedIn(c);
  if (!buyer) return c.redirect("/", 303);
  const hold = await checkout.hold(`${encodeURIComponent(buyer)}:${await field(c, "attempt")}`, { buyer, sku: await size(c) });
  return hold.ok ? c.redirect(`/orders/${hold.value.id}`, 303) : c.html(pages.refused(hold.refusal, "/plain"), 409);
});

// Stripe sends the buyer back here, often before its notice arrives.
app.get("/orders/:id", async (c) => c.html(pages.order(await checkout.settle(await ownOrder(c, c.req.param("id"))))));

app.post("/orders/:id/size", async (c) => {
  const id = await ownOrder(c, c.req.param("id"));
  const changed = await checkout.change(id, [{ sku: await size(c) }]);
  return changed.ok ? c.redirect(`/orders/${id}`, 303) : c.html(pages.refused(changed.refusal, `/orders/${id}`), 409);
});

app.post("/orders/:id/release", async (c) => {
  const { order } = await checkout.release(await ownOrder(c, c.req.param("id")));
  return c.redirect(`/orders/${order.id}`, 303);
});

app.get("/pay", async (c) => {
  const outcome = await checkout.pay(await ownOrder(c, c.req.query("order")));
  return c.redirect((outcome.status === "paying" && outcome.payment.url) || `/orders/${outcome.order.id}`, 303);
});

// If this fails, Stripe sends the notice again.
app.post("/stripe/webhook", async (c) => {
  try {
    const notice = provider.readNotice(await c.req.text(), c.req.header("Stripe-Signature") ?? "");
    if (notice) await checkout.settle(notice.orderId, notice.payment);
    return c.body(null, 204);
  } catch (error) {
    if (error instanceof Stripe.errors.StripeSignatureVerificationError) return c.text("The signature is wrong.", 400);
    throw error;
  }
});

/** An order's id is no secret, so check whose it is. */
async function ownOrder(c: Context, id: string | undefined): Promise<string> {
  const order = id ? (await flashstock.getOrder(id)).value : undefined;
  if (!order || order.buyer !== signedIn(c)) throw new HTTPException(404, { message: "You have no such order." });
  return order.id;
}

async function field(c: Context, name: string): Promise<string> {
  const value = (await c.req.parseBody())[name];
  if (typeof value !== "string" || !value.trim()) throw new HTTPException(400, { message: `The form needs \`${name}\`.` });
  return value.trim();
}

async function size(c: Context): Promise<string> {
  const sku = await field(c, "sku");
  if (!PRODUCTS.some(({ sizes }) => Object.hasOwn(sizes, sku)))
    throw new HTTPException(400, { message: "There is no such size." });
  return sku;
}

serve({ fetch: app.fetch, hostname: "127.0.0.1", port: settings.port }, () => {
  console.log(`The shop is on ${settings.shopUrl}`);
});

for (;;) {
  for (const { sale } of PRODUCTS) await checkout.sweep({ sale }).catch(console.error);
  await sleep(Math.min(5000, settings.paySeconds * 100));
}
