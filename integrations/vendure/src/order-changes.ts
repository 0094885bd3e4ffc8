import { Injectable, type OnApplicationBootstrap } from "@nestjs/common";
import {
  EventBus,
  OrderEvent,
  OrderLine,
  OrderLineEvent,
  PaymentStateTransitionEvent,
  TransactionalConnection,
  UserInputError,
} from "@vendure/core";
import { CatalogService } from "./catalog.service";
import { HoldService } from "./hold.service";
import { isMoney } from "./refund.service";

/** Changes that pass no process or interceptor. The handlers block, so that they commit with the change. */
@Injectable()
export class OrderChanges implements OnApplicationBootstrap {
  constructor(
    private readonly eventBus: EventBus,
    private readonly connection: TransactionalConnection,
    private readonly catalog: CatalogService,
    private readonly holds: HoldService,
  ) {}

  onApplicationBootstrap(): void {
    this.eventBus.registerBlockingEventHandler({
      event: OrderEvent,
      id: "flashstock-deleted-order",
      handler: (event) => this.onOrder(event),
    });
    this.eventBus.registerBlockingEventHandler({
      event: OrderLineEvent,
      id: "flashstock-changed-line",
      handler: (event) => this.onLine(event),
    });
    this.eventBus.registerBlockingEventHandler({
      event: PaymentStateTransitionEvent,
      id: "flashstock-late-payment",
      handler: (event) => this.onPayment(event),
    });
  }

  private async onOrder({ ctx, entity, type }: OrderEvent): Promise<void> {
    const hold = type === "deleted" ? await this.holds.lockIfAny(ctx, entity.id) : null;
    if (hold?.stage === "held") await this.holds.saveAsDue(ctx, hold);
  }

  /** If a late payment falls short of the total, Vendure does not try to place the order, and no deadline is left. */
  private async onPayment({ ctx, order, payment }: PaymentStateTransitionEvent): Promise<void> {
    if (order.orderPlacedAt || !isMoney(payment) || this.holds.keptForPayment(ctx, order.id)) return;
    const hold = await this.holds.lockIfEver(ctx, order.id);
    if (hold?.stage === "released") await this.holds.saveAsDue(ctx, hold);
  }

  /** An administrator cancels, takes back or modifies lines of a placed order. */
  private async onLine({ ctx, order, orderLine, type }: OrderLineEvent): Promise<void> {
    if (!order.orderPlacedAt || (type !== "cancelled" && type !== "updated")) return;
    const hold = await this.holds.lockIfAny(ctx, order.id);
    // By variant, since its SKU may have been changed after the sale.
    const variantId = String(orderLine.productVariantId);
    const kept = hold?.lines.filter((line) => line.variantId === variantId) ?? [];
    const before = kept.reduce((sum, line) => sum + line.quantity, 0);
    const sku = kept[0]?.sku;
    if (sku === undefined && (type === "cancelled" || !(await this.catalog.knows(orderLine.productVariant.sku)))) return;

    const lines = await this.connection
      .getRepository(ctx, OrderLine)
      .findBy({ order: { id: order.id }, productVariantId: orderLine.productVariantId });
    const quantity = lines.reduce((sum, line) => sum + line.quantity, 0);
    if (quantity > before) {
      throw new UserInputError("order_confirmed: Units from flashstock cannot be added to a placed order. Make a new order.");
    }
    if (!hold || sku === undefined) return;
    hold.lines = [...hold.lines.filter((line) => !kept.includes(line)), { variantId, sku, quantity }];
    await this.holds.saveAsDue(ctx, hold);
  }
}
