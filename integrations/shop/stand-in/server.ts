// A stand-in for the part of Stripe that the shop uses, for the official SDK to talk to. It takes no money.

import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { html } from "hono/html";
import { Account, ApiError, type Line, type Session } from "./account.ts";
import { type NoticeOptions, Notices } from "./notices.ts";

export interface StandInOptions extends NoticeOptions {
  key: string;
  /** Runs when a POST of the API has had its effect, and before it is answered. */
  beforeAnswer?: (path: string) => Promise<void> | void;
}

export interface StandIn {
  url: string;
  account: Account;
  notices: Notices;
  stop(): void;
}

export async function startStandIn(options: StandInOptions): Promise<StandIn> {
  const notices = new Notices(options);
  const account = new Account(notices.send.bind(notices));
  const app = new Hono();

  app.onError((error, c) => {
    if (!(error instanceof ApiError)) throw error;
    return c.json({ error: { type: "invalid_request_error", message: error.message, ...error.fields } }, error.status);
  });
  app.use("/v1/*", async (c, next) => {
    if (c.req.header("Authorization") !== `Bearer ${options.key}`) throw new ApiError(401, "The API key is wrong.");
    await next();
  });
  app.post("/v1/*", idempotency(), async (c, next) => {
    await next();
    await options.beforeAnswer?.(c.req.path);
  });
  app.post("/v1/checkout/sessions", async (c) =>
    c.json(account.create(new URLSearchParams(await c.req.text()), new URL(c.req.url).origin)),
  );
  app.get("/v1/checkout/sessions/:id", (c) => c.json(account.find(c.req.param("id")).session));
  app.post("/v1/checkout/sessions/:id/expire", (c) => c.json(account.expire(c.req.param("id"))));
  app.post("/v1/refunds", async (c) => c.json(account.refund(new URLSearchParams(await c.req.text()))));

  app.get("/c/pay/:id", (c) => c.html(paymentPage(account.find(c.req.param("id")))));
  app.post("/c/pay/:id", (c) => {
    const session = account.pay(c.req.param("id"));
    return c.redirect(session.status === "complete" ? session.success_url : c.req.path, 303);
  });

  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false }) as Server;
  await once(server, "listening");
  const stop = (): void => {
    notices.stop();
    server.close().closeAllConnections();
  };
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, account, notices, stop };
}

/** A key gives its first answer again, not the object as it is now. A request with invalid parameters is not kept. */
function idempotency(): MiddlewareHandler {
  const kept = new Map<string, { request: string; answer?: { status: number; body: string } }>();
  return async (c, next) => {
    const key = c.req.header("Idempotency-Key");
    if (!key) return next();
    const request = `${c.req.path} ${await c.req.text()}`;
    const first = kept.get(key);
    if (first) {
      if (first.request !== request)
        throw new ApiError(400, "The key was used with other parameters.", { type: "idempotency_error" });
      if (!first.answer) throw new ApiError(409, "A request with this key is under way.", { code: "idempotency_key_in_use" });
      const headers = { "Content-Type": "application/json", "Idempotent-Replayed": "true" };
      return new Response(first.answer.body, { status: first.answer.status, headers });
    }
    kept.set(key, { request });
    await next();
    if (c.error instanceof ApiError && c.error.fields.param) kept.delete(key);
    else kept.set(key, { request, answer: { status: c.res.status, body: await c.res.clone().text() } });
  };
}

function paymentPage({ session, lines }: { session: Session; lines: Line[] }): ReturnType<typeof html> {
  const action = {
    open: html`<form method="post">
      <button style="font: inherit; padding: 12px 24px">Pay €${session.amount_total / 100}</button>
    </form>`,
    complete: html`<p>This session has been paid.</p>`,
    expired: html`<p>This session has expired.</p>`,
  };
  return html`<!doctype html>
    <html lang="en">
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <link rel="icon" href="data:," />
      <title>Payment</title>
      <main style="max-width: 420px; margin: 10vh auto; padding: 16px; font: 16px/1.5 system-ui">
        <h1>Payment</h1>
        <p>This page stands in for Stripe Checkout, and takes no money.</p>
        ${lines.map(({ name, quantity }) => html`<p><b>${quantity} × ${name}</b></p>`)} ${action[session.status]}
        <p><a href="${session.cancel_url}">Back to the shop</a></p>
      </main>
    </html>`;
}
