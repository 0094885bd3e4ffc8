// Which SKUs are flashstock's. The list is kept in Vendure's database, so that an outage stops those and no others.

import { Inject, Injectable } from "@nestjs/common";
import { Logger, type OrderLine, RequestContext, SettingsStoreService } from "@vendure/core";
import { cancelledSales, Flashstock, FlashstockError, unwrap } from "./client";
import type { Line } from "./lines";
import { LOGGER_CONTEXT, OPTIONS, type Options } from "./options";

export const STORED_SKUS = { namespace: "flashstock", fields: [{ name: "skus", readonly: true }] };
const STORED_SKUS_KEY = "flashstock.skus";
const PAGE = 1000;

export interface Counts {
  stock: number;
  /** Held and sold. */
  taken: number;
}

@Injectable()
export class CatalogService {
  /** Sales that were found cancelled, until their holds have been ended. */
  readonly newlyCancelled = new Set<string>();
  private readonly patient: Flashstock;
  private readonly hasty: Flashstock;
  /** Unknown until flashstock has answered for the first time ever. */
  private skus?: Set<string>;
  private isStored = true;
  private cursor?: string;
  private isDown = false;
  /** SKUs that flashstock has denied since the last refresh. */
  private readonly foreign = new Set<string>();

  constructor(
    @Inject(OPTIONS) { url, key, timeoutMs }: Options,
    private readonly settings: SettingsStoreService,
  ) {
    this.patient = new Flashstock({ url, key, timeoutMs, retryForMs: 1000 });
    this.hasty = new Flashstock({ url, key, timeoutMs: Math.min(timeoutMs, 500), retryForMs: 0 });
  }

  /** A request that waits keeps one of Vendure's database connections, so in an outage it does not wait long. */
  get client(): Flashstock {
    return this.isDown ? this.hasty : this.patient;
  }

  async load(): Promise<void> {
    const stored = await this.settings.get<string[]>(RequestContext.empty(), STORED_SKUS_KEY);
    this.skus ??= stored && new Set(stored);
  }

  /** Never called from a request, whose transaction must not wait for a second connection. */
  async refresh(): Promise<void> {
    this.foreign.clear();
    await this.read();
    if (this.isStored || !this.skus) return;
    this.isStored = true;
    const { result } = await this.settings.set(RequestContext.empty(), STORED_SKUS_KEY, [...this.skus]);
    if (!result) this.isStored = false;
  }

  async knows(sku: string): Promise<boolean> {
    if (!this.skus) throw new FlashstockError("flashstock has never answered, so it is not known which SKUs are its own");
    if (this.skus.has(sku)) return true;
    if (this.isDown || this.foreign.has(sku)) return false;
    // It may have been made a moment ago. Without an answer the list stands, so that an outage spares other SKUs.
    const answer = await this.hasty.getStock(sku).catch(() => undefined);
    if (answer?.ok) this.add(sku);
    else this.foreign.add(sku);
    return this.skus.has(sku);
  }

  async linesOf(orderLines: Pick<OrderLine, "productVariant" | "quantity">[]): Promise<Line[]> {
    const lines = orderLines
      .filter(({ quantity }) => quantity > 0)
      .map(({ productVariant, quantity }) => ({ variantId: String(productVariant.id), sku: productVariant.sku, quantity }));
    // A sale rests on this answer, so it must not be a second old.
    for (const { sku } of lines) this.foreign.delete(sku);
    const known = await Promise.all(lines.map(({ sku }) => this.knows(sku)));
    return lines.filter((_, index) => known[index]);
  }

  /** Gives nothing for a SKU that is not flashstock's. */
  async counts(sku: string): Promise<Counts | undefined> {
    if (!(await this.knows(sku))) return undefined;
    const { value } = await this.client.getStock(sku);
    if (value) return { stock: value.part_only ? 0 : value.stock, taken: value.held + value.sold };

    // The public route hides an archived SKU, which must not fall back to Vendure's own count.
    const { value: hidden } = await this.client.call("GET /skus/{sku}", { path: { sku } });
    if (hidden) return { stock: hidden.state === "ended" ? 0 : hidden.stock, taken: hidden.held + hidden.sold };
    this.remove(sku);
    return undefined;
  }

  private remove(sku: string): void {
    if (this.skus?.delete(sku)) this.isStored = false;
  }

  private add(sku: string): void {
    if (this.skus?.has(sku)) return;
    this.skus?.add(sku);
    this.isStored = false;
  }

  private async read(): Promise<void> {
    try {
      if (!(await this.followFeed())) await this.listAll();
      if (this.isDown) Logger.info("flashstock answers again", LOGGER_CONTEXT);
      this.isDown = false;
    } catch (error) {
      if (!(error instanceof FlashstockError)) throw error;
      if (!this.isDown) Logger.error(`flashstock's SKUs are off sale until it answers: ${error.message}`, LOGGER_CONTEXT);
      this.isDown = true;
    }
  }

  /** False if there is no place to go on from: at the start, or after flashstock was restored from a backup. */
  private async followFeed(): Promise<boolean> {
    while (this.cursor !== undefined) {
      const { value } = await this.patient.call("GET /events", { query: { after: this.cursor, limit: PAGE } });
      if (!value) return false;
      this.cursor = value.cursor;
      for (const event of value.events) {
        // An update can move a SKU between the two lists while they are read.
        if (event.type === "sku.created" || event.type === "sku.updated") this.add(event.sku);
        if (event.type === "sku.deleted") this.remove(event.sku);
        if (event.type === "sale.cancelled") this.newlyCancelled.add(event.sale);
      }
      if (value.events.length < PAGE) return true;
    }
    return false;
  }

  private async listAll(): Promise<void> {
    const { cursor } = unwrap(await this.patient.call("GET /events", { query: { last: 1 } }));
    const skus = new Set<string>();
    for (const archived of [false, true]) {
      for await (const page of this.patient.pages("GET /skus", { query: { archived, limit: PAGE } })) {
        for (const { sku } of page.skus) skus.add(sku);
      }
    }
    for (const sale of await cancelledSales(this.patient)) this.newlyCancelled.add(sale);
    this.skus = skus;
    this.isStored = false;
    this.cursor = cursor;
  }
}
