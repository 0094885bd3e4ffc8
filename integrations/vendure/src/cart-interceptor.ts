import { idsAreEqual, type Injector, type Order, type OrderInterceptor, type RequestContext } from "@vendure/core";
import type { OrderLine, WillAddItemToOrderInput, WillAdjustOrderLineInput } from "@vendure/core";
import { CatalogService } from "./catalog.service";
import { isPaid } from "./hold.entity";
import { HoldService } from "./hold.service";
import { unitsOf } from "./lines";
import { describe, orUnavailable } from "./refusal";
import { StockService } from "./stock.service";

type Cart = Pick<OrderLine, "productVariant" | "quantity">[];

/** Makes a hold follow its cart. A cart that has not been to the checkout has none. */
export class CartInterceptor implements OrderInterceptor {
  private catalog!: CatalogService;
  private holds!: HoldService;
  private stock!: StockService;

  init(injector: Injector): void {
    this.catalog = injector.get(CatalogService);
    this.holds = injector.get(HoldService);
    this.stock = injector.get(StockService);
  }

  willAddItemToOrder(ctx: RequestContext, order: Order, added: WillAddItemToOrderInput): Promise<string | undefined> {
    return this.follow(ctx, order, [...order.lines, added]);
  }

  async willAdjustOrderLine(ctx: RequestContext, order: Order, change: WillAdjustOrderLineInput): Promise<string | undefined> {
    const { productVariant, id } = change.orderLine;
    // Vendure would take the count of 0 that an outage shows at its word, and drop the line.
    const counts = await orUnavailable(() => this.catalog.counts(productVariant.sku));
    if (counts && "code" in counts && change.quantity > 0) return describe(counts);
    const others = order.lines.filter((line) => !idsAreEqual(line.id, id));
    return this.follow(ctx, order, [...others, { productVariant, quantity: change.quantity }]);
  }

  willRemoveItemFromOrder(ctx: RequestContext, order: Order): Promise<string | undefined> {
    return this.follow(ctx, order, []);
  }

  /** More units are taken now, so that a refusal can stop the change. Others go back once it is committed. */
  private async follow(ctx: RequestContext, order: Order, cart: Cart): Promise<string | undefined> {
    if (this.stock.isSkipped(ctx)) return undefined;
    const hold = await this.holds.lockIfAny(ctx, order.id);
    if (!hold || hold.stage === "released") return undefined;
    if (isPaid(hold)) return describe({ code: "order_confirmed" });

    const refused = await orUnavailable(async () => {
      const lines = await this.catalog.linesOf(cart);
      const grows = lines.some(({ sku }) => unitsOf(lines, sku) > unitsOf(hold.lines, sku));
      return grows ? this.holds.take(ctx, hold, order.customer, lines, false) : undefined;
    });
    await this.holds.saveAsDue(ctx, hold);
    return refused && describe(refused);
  }
}
