// What Vendure talks to in the tests: a relay to the real flashstock, and a ledger in place of a payment provider.
// Either can stop a request at a chosen point, which is where a test then crashes one side.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export class Relay {
  /** By order code: the amounts that were charged, and those that were refunded. */
  charges = new Map();
  refunds = new Map();
  /** The codes of the orders whose payment cannot be closed. */
  unclosable = new Set();
  /** The codes of the orders for which the provider gives no answer. */
  unanswered = new Set();
  #stops = [];

  /** `flashstock.url` is read for each request. */
  static async start(flashstock) {
    const relay = new Relay();
    relay.server = createServer((request, response) =>
      relay.#serve(flashstock, request, response).catch(() => response.destroy()),
    );
    await once(relay.server.listen(0, "127.0.0.1"), "listening");
    relay.url = `http://127.0.0.1:${relay.server.address().port}`;
    return relay;
  }

  /** Stops the next POST whose path and body contain all of `words`, "before" or "after" it has had its effect. */
  stop(when, ...words) {
    return new Promise((reached) => this.#stops.push({ when, words, reached }));
  }

  charge(code, amount = 10500) {
    this.charges.set(code, [...(this.charges.get(code) ?? []), amount]);
  }

  /** What the provider has kept of an order's money. */
  kept(code) {
    const sum = (amounts = []) => amounts.reduce((total, amount) => total + amount, 0);
    return sum(this.charges.get(code)) - sum(this.refunds.get(code));
  }

  async #serve(flashstock, request, response) {
    const { method, url, headers } = request;
    const body = await text(request);
    const stop = this.#stops.find(({ words }) => method === "POST" && words.every((word) => (url + body).includes(word)));
    this.#stops = this.#stops.filter((other) => other !== stop);
    const wait = () => new Promise((resume, cut) => stop.reached({ resume, cut }));

    if (stop?.when === "before") await wait();
    const answer = url.startsWith("/provider/")
      ? Response.json(this.#provide(url.split("/").at(-1), JSON.parse(body)))
      : await fetch(flashstock.url + url, { method, headers, body: body || undefined });
    if (stop?.when === "after") await wait();
    response.writeHead(answer.status, { "Content-Type": answer.headers.get("Content-Type") }).end(await answer.text());
  }

  #provide(action, { code, amount }) {
    if (this.unanswered.has(code)) throw new Error("the provider is down");
    if (action === "close") return !this.unclosable.has(code);
    if (action === "charge") this.charge(code, amount);
    else if (amount > this.kept(code)) return false;
    else this.refunds.set(code, [...(this.refunds.get(code) ?? []), amount]);
    return true;
  }
}
