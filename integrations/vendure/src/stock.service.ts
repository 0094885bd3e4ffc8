import { Injectable } from "@nestjs/common";
import {
  type AvailableStock,
  GlobalSettingsService,
  type ID,
  idsAreEqual,
  ProductVariant,
  type RequestContext,
  RequestContextCacheService,
  TransactionalConnection,
} from "@vendure/core";
import { CatalogService, type Counts } from "./catalog.service";
import { FlashstockError } from "./client";
import { HoldService } from "./hold.service";
import { unitsOf } from "./lines";

/** Half of what a GraphQL `Int` can carry, so that two can be added. */
const MOST = 2 ** 30 - 1;

/** flashstock's counts, in Vendure's terms. They only inform: the hold decides who gets a unit. */
@Injectable()
export class StockService {
  private readonly skipped = new WeakMap<RequestContext, ProductVariant[]>();

  constructor(
    private readonly connection: TransactionalConnection,
    private readonly cache: RequestContextCacheService,
    private readonly globalSettings: GlobalSettingsService,
    private readonly catalog: CatalogService,
    private readonly holds: HoldService,
  ) {}

  /** A hold is about to decide on these variants, so Vendure's own check of the count must not refuse first. */
  skipCheck(ctx: RequestContext, variants: ProductVariant[]): void {
    this.skipped.set(ctx, variants);
  }

  resumeCheck(ctx: RequestContext): void {
    this.skipped.delete(ctx);
  }

  isSkipped(ctx: RequestContext): boolean {
    return this.skipped.has(ctx);
  }

  /** Gives nothing for a SKU that is not flashstock's, and zeros while flashstock does not answer. */
  counts(ctx: RequestContext, sku: string): Promise<Counts | undefined> {
    return this.cache.get(ctx, `flashstock.counts.${sku}`, () => orElse(this.catalog.counts(sku), { stock: 0, taken: 0 }));
  }

  /** Vendure sells what is on hand less what is allocated, and ships only what is on hand. */
  async available(ctx: RequestContext, variantId: ID): Promise<AvailableStock | undefined> {
    const skipped = this.skipped.get(ctx)?.find(({ id }) => idsAreEqual(id, variantId));
    if (skipped) {
      return (await orElse(this.catalog.knows(skipped.sku), true)) ? { stockOnHand: MOST, stockAllocated: 0 } : undefined;
    }

    const variant = await this.connection
      .getRepository(ctx, ProductVariant)
      .createQueryBuilder("variant")
      .select(["variant.id", "variant.sku", "variant.outOfStockThreshold", "variant.useGlobalOutOfStockThreshold"])
      .where("variant.id = :variantId", { variantId })
      .getOne();
    if (!variant) return undefined;

    if (!(await orElse(this.catalog.knows(variant.sku), true))) return undefined;
    const [counts, own] = await Promise.all([this.counts(ctx, variant.sku), this.heldByCart(ctx, variant.sku)]);
    if (!counts) return undefined;
    // Vendure will subtract its threshold, which would leave the last units unsold.
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- It is still the one that Vendure reads.
    const { outOfStockThreshold } = variant.useGlobalOutOfStockThreshold ? await this.globalSettings.getSettings(ctx) : variant;
    const stockAllocated = Math.min(Math.max(counts.taken - own, 0), MOST);
    const saleable = Math.min(counts.stock + own + Math.max(outOfStockThreshold, 0), MOST);
    return { stockOnHand: saleable + stockAllocated, stockAllocated };
  }

  private async heldByCart(ctx: RequestContext, sku: string): Promise<number> {
    const orderId = ctx.session?.activeOrderId;
    const hold = orderId ? await this.holds.find(ctx, orderId) : null;
    return hold?.stage === "held" ? unitsOf(hold.lines, sku) : 0;
  }
}

async function orElse<T>(answer: Promise<T>, withoutAnswer: T): Promise<T> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof FlashstockError) return withoutAnswer;
    throw error;
  }
}
