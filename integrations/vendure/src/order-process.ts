import {
  ConfigService,
  type Injector,
  type Order,
  type OrderProcess,
  type OrderState,
  type OrderTransitionData,
} from "@vendure/core";
import { OrderType } from "@vendure/common/lib/generated-types";
import type { RequestContext } from "@vendure/core";
import { CatalogService } from "./catalog.service";
import { type FlashstockHold, isPaid } from "./hold.entity";
import { HoldService } from "./hold.service";
import { sameUnits } from "./lines";
import { describe, orUnavailable, type Refused } from "./refusal";
import { StockService } from "./stock.service";

/** Comes before the shop's processes. Vendure's would count a cart's own hold against it, and refuse without our code. */
export class SkipStockCheck implements OrderProcess<OrderState> {
  private stock!: StockService;

  init(injector: Injector): void {
    this.stock = injector.get(StockService);
  }

  onTransitionStart(_from: OrderState, to: OrderState, { ctx, order }: OrderTransitionData): void {
    if (to === "ArrangingPayment")
      this.stock.skipCheck(
        ctx,
        order.lines.map((line) => line.productVariant),
      );
  }
}

/** Comes after the shop's processes, so that nothing is held for an order that they refuse. */
export class HoldProcess implements OrderProcess<OrderState> {
  private config!: ConfigService;
  private catalog!: CatalogService;
  private holds!: HoldService;
  private stock!: StockService;
  /** From the start of the transition that places an order to its end. */
  private readonly placing = new WeakMap<Order, FlashstockHold>();

  init(injector: Injector): void {
    this.config = injector.get(ConfigService);
    this.catalog = injector.get(CatalogService);
    this.holds = injector.get(HoldService);
    this.stock = injector.get(StockService);
  }

  async onTransitionStart(from: OrderState, to: OrderState, { ctx, order }: OrderTransitionData): Promise<string | undefined> {
    this.stock.resumeCheck(ctx);
    // A seller's order is a copy of lines that the customer's order already holds.
    if (order.type === OrderType.Seller) return undefined;

    let refused: Refused | undefined;
    if (order.active && this.config.orderOptions.orderPlacedStrategy.shouldSetAsPlaced(ctx, from, to, order)) {
      refused = await orUnavailable(() => this.beforePlacing(ctx, order, to));
    } else if (to === "ArrangingPayment" && !order.orderPlacedAt) {
      refused = await this.holds.secure(ctx, order, "checkout");
      // A provider's notice moves the order itself. Were it stopped here, money already taken would go unrecorded.
      // A repeat must be stopped all the same, or Vendure would save its unpaid copy over the paid order.
      const isNotice = ctx.apiType !== "shop" && ctx.activeUserId === undefined;
      if (isNotice && refused?.code !== "order_confirmed") return undefined;
    } else if (from === "ArrangingPayment" && (to === "AddingItems" || to === "Cancelled")) {
      refused = await this.beforeLeavingPayment(ctx, order, to);
    }
    return refused && describe(refused);
  }

  async onTransitionEnd(_from: OrderState, to: OrderState, { ctx, order }: OrderTransitionData): Promise<void> {
    const placed = this.placing.get(order);
    if (placed) {
      this.placing.delete(order);
      placed.stage = "placed";
      await this.holds.saveAsDue(ctx, placed);
    } else if (to === "Cancelled") {
      const hold = await this.holds.lockIfAny(ctx, order.id);
      if (!hold) return;
      hold.lines = [];
      await this.holds.saveAsDue(ctx, hold);
    }
  }

  /** Vendure records no payment for a cart that is empty or cancelled, so none may be left open. */
  private async beforeLeavingPayment(ctx: RequestContext, order: Order, state: OrderState): Promise<Refused | undefined> {
    const hold = await this.holds.lockIfEver(ctx, order.id);
    if (!hold) return undefined;
    if (isPaid(hold) && state === "AddingItems") return { code: "order_confirmed" };
    if (await this.holds.isStale(ctx, order)) return { code: "order_changed" };
    if (hold.stage === "held" && !(await this.holds.closePayment(ctx, hold))) return { code: "payment_open" };
    return undefined;
  }

  /** The money is in. Without its units the order is not placed, and the reconciler finds them or refunds it. */
  private async beforePlacing(ctx: RequestContext, order: Order, state: OrderState): Promise<Refused | undefined> {
    const lines = await this.catalog.linesOf(order.lines);
    if (lines.length === 0) return undefined;
    const kept = this.holds.keptForPayment(ctx, order.id);
    const hold = kept ?? (await this.holds.lock(ctx, order.id)) ?? this.holds.blank(ctx, order);
    if (isPaid(hold) && hold.stage !== "paid") return { code: "order_confirmed" };

    // Units that were secured just before the charge need no second question, which an outage could fail.
    if (!kept || !sameUnits(kept.lines, lines)) {
      const refused = await orUnavailable(() => this.holds.take(ctx, hold, order.customer, lines, true));
      if (refused) {
        Object.assign(hold, { stage: "paid", awaitedState: state, lines });
        await this.holds.saveAsDue(ctx, hold);
        return refused;
      }
      await this.holds.save(ctx, hold);
    }
    hold.lines = lines;
    this.placing.set(order, hold);
    return undefined;
  }
}
