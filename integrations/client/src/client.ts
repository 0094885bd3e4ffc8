import { setTimeout as sleep } from "node:timers/promises";
import { type Result, unwrap } from "./result";
import { type CallOptions, type Connection, type Request, send } from "./transport";
import type { Answer, Body, Entry, FeedEvent, Input, Line, Order, PagedRoute, Query, Route } from "./types";

type Arguments<R extends Route> = object extends Input<R> ? [input?: Input<R> & CallOptions] : [input: Input<R> & CallOptions];

export interface FeedOptions {
  /** The `next` of the last page that you handled. Without it the feed starts at its first event. */
  after?: string;
  /** Wait for new events, and do not stop at the end. */
  follow?: boolean;
  /** The pause after an empty page. 500 by default. */
  pollMs?: number;
  /** Ends the loop. */
  signal?: AbortSignal;
}

export interface FeedPage {
  events: FeedEvent[];
  /** Store it once the events are handled. */
  next: string;
}

/** `call` and `pages` reach every route. The other methods are short for those that a checkout needs. */
export class Flashstock {
  // Private at run time too, so that logging a client does not print its key.
  readonly #connection: Connection;

  constructor(connection: Connection) {
    if (!URL.canParse(connection.url) || !/^https?:/i.test(connection.url)) {
      throw new TypeError("`url` must be the service's address, such as http://127.0.0.1:8080");
    }
    this.#connection = { ...connection };
  }

  /** For example `call("PATCH /sales/{sale}", { path: { sale: "drop" }, body: { paused: true } })`. */
  call<R extends Route>(route: R, ...[input]: Arguments<R>): Promise<Result<Answer<R>>> {
    return send(this.#connection, route, (input ?? {}) as Request) as Promise<Result<Answer<R>>>;
  }

  /** Every page of a list. A refusal is thrown. */
  async *pages<R extends PagedRoute>(route: R, ...[input]: Arguments<R>): AsyncGenerator<Answer<R>> {
    const request = (input ?? {}) as Request;
    let after = request.query?.after;
    do {
      const page = unwrap(await send(this.#connection, route, { ...request, query: { ...request.query, after } }));
      yield page as Answer<R>;
      after = (page as { next?: unknown }).next;
    } while (after !== null && after !== undefined);
  }

  /** Each change once, in order, a page at a time. */
  async *feed({ after, follow = false, pollMs = 500, signal }: FeedOptions = {}): AsyncGenerator<FeedPage> {
    while (!signal?.aborted) {
      const { events, next } = unwrap(await this.call("GET /events", { query: { after, limit: 1000 } }));
      after = next;
      if (events.length > 0) yield { events, next };
      else if (follow) await sleep(pollMs, undefined, { signal }).catch(() => undefined);
      else return;
    }
  }

  /** Buys, or with `hold_seconds` holds. A repeated key gives the order as it now stands, so read its `status`. */
  placeOrder(body: Body<"POST /orders">, options?: CallOptions): Promise<Result<Order>> {
    return this.call("POST /orders", { body, ...options });
  }

  getOrder(id: string, options?: CallOptions): Promise<Result<Order>> {
    return this.call("GET /orders/{id}", { path: { id }, ...options });
  }

  /** Gives a hold these lines instead, all or nothing. */
  amend(id: string, items: Line[], options?: CallOptions): Promise<Result<Order>> {
    return this.call("POST /orders/{id}/amend", { path: { id }, body: { items }, ...options });
  }

  /** The hold ends this long from now, and never sooner than it did. */
  extend(id: string, holdSeconds: number, options?: CallOptions): Promise<Result<Order>> {
    return this.call("POST /orders/{id}/extend", { path: { id }, body: { hold_seconds: holdSeconds }, ...options });
  }

  /** Once money has been taken, use `confirmPaid`. */
  confirm(id: string, body: Body<"POST /orders/{id}/confirm"> = {}, options?: CallOptions): Promise<Result<Order>> {
    return this.call("POST /orders/{id}/confirm", { path: { id }, body, ...options });
  }

  /** Ends a hold for good. If it may still be paid, use `Checkout.release`. */
  cancel(id: string, options?: CallOptions): Promise<Result<Order>> {
    return this.call("POST /orders/{id}/cancel", { path: { id }, body: { final: true }, ...options });
  }

  /** Takes back units of a confirmed order: all that remain, unless `items` says which. */
  takeReturn(id: string, body: Body<"POST /orders/{id}/returns"> = {}, options?: CallOptions): Promise<Result<Order>> {
    return this.call("POST /orders/{id}/returns", { path: { id }, body, ...options });
  }

  /** Gives a confirmed order other `items`, another `buyer` or both, all or nothing. */
  exchange(id: string, body: Body<"POST /orders/{id}/exchange">, options?: CallOptions): Promise<Result<Order>> {
    return this.call("POST /orders/{id}/exchange", { path: { id }, body, ...options });
  }

  /** Cached, unless `fresh` is set. */
  getStock(sku: string, query?: Query<"GET /stock/{sku}">, options?: CallOptions): Promise<Result<Answer<"GET /stock/{sku}">>> {
    return this.call("GET /stock/{sku}", { path: { sku }, query, ...options });
  }

  /** Puts a buyer on a sale's waitlist. */
  join(sale: string, body: Body<"POST /sales/{sale}/entries">, options?: CallOptions): Promise<Result<Entry>> {
    return this.call("POST /sales/{sale}/entries", { path: { sale }, body, ...options });
  }

  async *orders(query?: Omit<Query<"GET /orders">, "format" | "bom">): AsyncGenerator<Order> {
    for await (const page of this.pages("GET /orders", { query })) yield* page.orders;
  }

  /** One order's events, oldest first. */
  async *orderEvents(id: string): AsyncGenerator<FeedEvent> {
    for await (const page of this.pages("GET /orders/{id}/events", { path: { id } })) yield* page.events;
  }
}
