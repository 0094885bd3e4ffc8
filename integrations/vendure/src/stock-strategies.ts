// Each wraps the strategy that the shop had, which still answers for every other variant.

import type { AvailableStock, ID, Injector, ProductVariant, RequestContext, StockLevel } from "@vendure/core";
import type { StockDisplayStrategy, StockLocationStrategy } from "@vendure/core";
import { StockService } from "./stock.service";

export class FlashstockLocations implements StockLocationStrategy {
  private stock!: StockService;

  constructor(private readonly inner: StockLocationStrategy) {}

  async init(injector: Injector): Promise<void> {
    this.stock = injector.get(StockService);
    await this.inner.init?.(injector);
  }

  async destroy(): Promise<void> {
    await this.inner.destroy?.();
  }

  async getAvailableStock(ctx: RequestContext, variantId: ID, stockLevels: StockLevel[]): Promise<AvailableStock> {
    return (await this.stock.available(ctx, variantId)) ?? this.inner.getAvailableStock(ctx, variantId, stockLevels);
  }

  forAllocation: StockLocationStrategy["forAllocation"] = (...args) => this.inner.forAllocation(...args);
  forRelease: StockLocationStrategy["forRelease"] = (...args) => this.inner.forRelease(...args);
  forSale: StockLocationStrategy["forSale"] = (...args) => this.inner.forSale(...args);
  forCancellation: StockLocationStrategy["forCancellation"] = (...args) => this.inner.forCancellation(...args);
}

/** Vendure does not ask for the stock of a variant that it does not track, and would show it as endless. */
export class FlashstockDisplay implements StockDisplayStrategy {
  private stock!: StockService;

  constructor(private readonly inner: StockDisplayStrategy) {}

  async init(injector: Injector): Promise<void> {
    this.stock = injector.get(StockService);
    await this.inner.init?.(injector);
  }

  async destroy(): Promise<void> {
    await this.inner.destroy?.();
  }

  async getStockLevel(ctx: RequestContext, variant: ProductVariant, saleable: number): Promise<string> {
    const counts = await this.stock.counts(ctx, variant.sku);
    return this.inner.getStockLevel(ctx, variant, counts?.stock ?? saleable);
  }
}
