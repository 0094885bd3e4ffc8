// The shop's pages. `html` escapes every value.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Code, Outcome, Refusal, Schemas } from "flashstock";
import { html, raw } from "hono/html";
import { describe, type Product } from "./catalogue.ts";
import { settings } from "./settings.ts";

type Html = ReturnType<typeof html>;

const asset = (name: string): Html => raw(readFileSync(new URL(name, import.meta.url), "utf8"));
const STYLE = asset("style.css");
const SHOE = asset("shoe.svg");

const REFUSALS: Partial<Record<Code, string>> = {
  insufficient_stock: "That size has just gone.",
  buyer_limit_reached: "It is one pair a person, and you have yours.",
  sale_not_started: "The sale has not started yet.",
  sale_cancelled: "The sale has been cancelled.",
  part_only: "That is not sold by itself.",
  hold_expired: "Your time ran out.",
};

const layout = (title: string, content: Html): Html =>
  html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <link rel="icon" href="data:," />
      <title>${title}</title>
      <style>
        ${STYLE}
      </style>
      <nav>
        <a class="brand" href="/">Example Shop</a>
        <a href="/">Drop</a>
        <a href="/raffle">Raffle</a>
        <a href="/plain">Plain form</a>
        <a href="${settings.flashstockUrl}">Console</a>
      </nav>
      <main>${content}</main>
    </html>`;

const productPage = (product: Product, buyer: string | undefined, content: Html): Html =>
  layout(
    product.title,
    html`<div class="picture ${product.sale}">${SHOE}</div>
      <div>
        <h1>${product.title}</h1>
        <p class="price">€${product.cents / 100}</p>
        <p>${product.blurb}</p>
        ${content}
        <form class="row" method="post" action="/sign-in?sale=${product.sale}">
          <label
            >${buyer ? `Signed in as ${buyer}. Be somebody else:` : "Sign in with any name:"}
            <input id="name" name="name" required maxlength="20"
          /></label>
          <button class="quiet">Sign in</button>
        </form>
      </div>`,
  );

export function withWidget(product: Product, buyer: string | undefined, pass: string | undefined): Html {
  const widget = html`<script src="${settings.flashstockPublicUrl}/widget.js" async></script>
    <flashstock-sale
      class="${product.sale}"
      sale="${product.sale}"
      pass="${pass}"
      checkout-url="/pay"
      sign-in-url="#name"
      names="${JSON.stringify(product.sizes)}"
    ></flashstock-sale>`;
  return productPage(product, buyer, widget);
}

/** Every click goes through the shop. */
export function plain(product: Product, { skus, cancelled }: Schemas["SaleStock"], buyer: string | undefined): Html {
  if (cancelled) return productPage(product, buyer, html`<p>${REFUSALS.sale_cancelled}</p>`);
  const options = skus.map(({ sku, stock }) => html`<option value="${sku}">${product.sizes[sku]}: ${stock} left</option>`);
  const form = html`<form class="row" method="post" action="/hold">
    <input type="hidden" name="attempt" value="${randomUUID()}" />
    <label
      >Size
      <select name="sku">
        ${options}
      </select></label
    >
    <button>Buy</button>
  </form>`;
  return productPage(product, buyer, buyer ? form : html``);
}

export function order({ status, order }: Outcome): Html {
  const lines = order.items.map(({ sku, quantity }) => ({ ...describe(sku), quantity }));
  const sizes = Object.entries(lines[0]?.product.sizes ?? {});
  const pay = html`<a class="button" href="/pay?order=${order.id}">Pay</a>`;
  const change = html`<form class="row" method="post" action="/orders/${order.id}/size">
    <label
      >Another size
      <select name="sku">
        ${sizes.map(([sku, name]) => html`<option value="${sku}">${name}</option>`)}
      </select></label
    >
    <button class="quiet">Change</button>
  </form>`;
  const giveUp = html`<form class="row" method="post" action="/orders/${order.id}/release">
    <button class="quiet">Give it up</button>
  </form>`;
  const [title, next] = (
    {
      held: ["We are keeping it for you", html`${pay} ${change}`],
      paying: ["Your payment is not finished", html`${pay} ${giveUp}`],
      confirmed: ["It is yours", html`<p>Thank you. Your order is ${order.id}.</p>`],
      released: [
        "We no longer keep it for you",
        html`<p>You were not charged. <a href="${lines[0]?.product.path}">Try again</a></p>`,
      ],
      refunded: ["Your order was cancelled", html`<p>Your money is on its way back.</p>`],
    } as const
  )[status];
  return layout(
    title,
    html`<div>
      <h1>${title}</h1>
      ${lines.map(({ name, quantity }) => html`<p>${quantity} × ${name}</p>`)} ${next}
    </div>`,
  );
}

export function refused({ code, detail }: Refusal, back: string): Html {
  return layout(
    "Sorry",
    html`<div>
      <h1>Sorry</h1>
      <p>${REFUSALS[code] ?? detail}</p>
      <a class="button" href="${back}">Back</a>
    </div>`,
  );
}
