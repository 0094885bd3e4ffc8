// The half of the protocol that runs after Vendure has committed: it brings flashstock in line with one order.
// Every step is safe to repeat, and a hold stays due until all have been done, so a crash only delays them.

import { Inject, Injectable } from "@nestjs/common";
import {
  ChannelService,
  type ID,
  isGraphQlErrorResult,
  Logger,
  Order,
  OrderService,
  RequestContext,
  TransactionalConnection,
} from "@vendure/core";
import { CatalogService } from "./catalog.service";
import { confirmPaid, type RemoteOrder, unwrap } from "./client";
import { FlashstockHold } from "./hold.entity";
import { HoldService, inSeconds, PAYMENT_SECONDS } from "./hold.service";
import { type Line, sameUnits, toItems, unitsOf } from "./lines";
import { LOGGER_CONTEXT, OPTIONS, type Options } from "./options";
import { isMoney, RefundService } from "./refund.service";
import { describe } from "./refusal";

const RETRY_SECONDS = 3;

@Injectable()
export class ReconcileService {
  constructor(
    @Inject(OPTIONS) private readonly options: Options,
    private readonly connection: TransactionalConnection,
    private readonly channels: ChannelService,
    private readonly orders: OrderService,
    private readonly catalog: CatalogService,
    private readonly holds: HoldService,
    private readonly refunds: RefundService,
  ) {}

  /** A failure is logged, and the order comes up again. */
  async reconcile(orderId: ID): Promise<void> {
    try {
      let isDue = true;
      while (isDue) isDue = await this.connection.withTransaction((ctx) => this.step(ctx, orderId));
    } catch (error) {
      Logger.warn(`Order ${String(orderId)} will be tried again: ${String(error)}`, LOGGER_CONTEXT);
      await this.connection.rawConnection.getRepository(FlashstockHold).update({ orderId }, { dueAt: inSeconds(RETRY_SECONDS) });
    }
  }

  /** One commit. True if another must follow at once. */
  private async step(ctx: RequestContext, orderId: ID): Promise<boolean> {
    const hold = await this.holds.lock(ctx, orderId);
    if (!hold?.dueAt) return false;
    hold.dueAt = null;
    await this.advance(ctx, hold);
    const isDue = hold.stage === "placed" || hold.stage === "refunding";
    if (isDue) hold.dueAt = new Date();
    await this.holds.save(ctx, hold);
    return isDue;
  }

  private async advance(ctx: RequestContext, hold: FlashstockHold): Promise<void> {
    switch (hold.stage) {
      case "held":
      case "released":
        return this.followCart(await this.inChannel(ctx, hold), hold);
      case "paid":
        return this.place(await this.inChannel(ctx, hold), hold);
      case "refunding":
        return this.refund(await this.inChannel(ctx, hold), hold);
      case "placed":
        return this.confirm(hold);
      case "confirmed":
        return this.takeBack(hold, await this.remoteOf(hold));
    }
  }

  private async followCart(ctx: RequestContext, hold: FlashstockHold): Promise<void> {
    const order = await this.load(ctx, hold);
    const lines = order && order.state !== "Cancelled" ? await this.catalog.linesOf(order.lines) : [];
    const isOwed = order !== null && isPaidInVain(order, lines);
    if (hold.stage === "released") {
      if (isOwed && !hold.refundReason) oweRefund(hold, describe({ code: "payment_incomplete" }));
    } else if (lines.length === 0 || hold.payBy <= new Date()) {
      const isClosed = await this.holds.closePayment(ctx, hold);
      // A payment that has been made can never be closed, so its refund does not wait for that.
      if (isOwed) oweRefund(hold, describe({ code: "payment_incomplete" }));
      else if (isClosed) await this.release(hold);
      else hold.dueAt = inSeconds(RETRY_SECONDS);
    } else {
      hold.dueAt = hold.payBy;
      // If this is refused, so is the payment.
      if (!sameUnits(hold.lines, lines) && (await this.catalog.client.amend(idOf(hold), toItems(lines))).ok) hold.lines = lines;
    }
    if (!this.options.closePayment || hold.stage !== "held") return;
    const { refusal } = await this.holds.extend(idOf(hold), this.options.holdSeconds + PAYMENT_SECONDS);
    // The hold may have been committed too late to be found with the sale's others.
    const now = new Date();
    if (refusal?.code === "sale_cancelled" && hold.payBy > now) Object.assign(hold, { payBy: now, dueAt: now });
  }

  private async place(ctx: RequestContext, hold: FlashstockHold): Promise<void> {
    const order = await this.load(ctx, hold);
    if (!order || order.state === "Cancelled" || !hold.awaitedState) {
      oweRefund(hold, describe({ code: "order_cancelled" }));
      return;
    }
    const refused = await this.holds.take(ctx, hold, order.customer, hold.lines, true);
    if (refused) {
      oweRefund(hold, describe(refused));
      return;
    }
    await this.holds.save(ctx, hold);
    const placed = await this.orders.transitionToState(ctx, order.id, hold.awaitedState);
    if (isGraphQlErrorResult(placed)) oweRefund(hold, placed.transitionError);
    else hold.stage = "placed";
  }

  private async confirm(hold: FlashstockHold): Promise<void> {
    const items = toItems(hold.lines);
    if (items.length === 0) {
      await this.release(hold);
      return;
    }
    const confirmed = await confirmPaid(this.catalog.client, idOf(hold), items);
    if (!confirmed.ok) {
      oweRefund(hold, describe(confirmed.refusal));
      return;
    }
    await this.takeBack(hold, confirmed.value);
    hold.stage = "confirmed";
  }

  /** Returns whatever flashstock counts as sold beyond what the customer keeps. */
  private async takeBack(hold: FlashstockHold, remote: RemoteOrder | undefined): Promise<void> {
    if (!remote) return;
    const surplus = remote.items.map(({ sku, quantity, returned }) => ({
      sku,
      quantity: quantity - returned - unitsOf(hold.lines, sku),
    }));
    const items = surplus.filter(({ quantity }) => quantity > 0);
    if (items.length === 0) return;
    // Two tries that saw the same order share a key, so one that is still on its way cannot count twice.
    const idempotencyKey = `${remote.id}:${remote.items.reduce((sum, item) => sum + item.returned, 0)}`;
    unwrap(await this.catalog.client.takeReturn(remote.id, { items }, { idempotencyKey }));
  }

  private async refund(ctx: RequestContext, hold: FlashstockHold): Promise<void> {
    await this.release(hold);
    const order = await this.load(ctx, hold);
    if (order) await this.refunds.refundAndCancel(ctx, order, hold.refundReason ?? "");
  }

  private async release(hold: FlashstockHold): Promise<void> {
    Object.assign(hold, { stage: "released", lines: [] });
    if (!hold.flashstockId) return;
    const { refusal } = await this.catalog.client.cancel(hold.flashstockId);
    // It was confirmed just before a crash, or by hand.
    if (refusal?.code === "order_confirmed") await this.takeBack(hold, await this.remoteOf(hold));
  }

  /** Nothing, once flashstock has pruned it. */
  private async remoteOf(hold: FlashstockHold): Promise<RemoteOrder | undefined> {
    return (await this.catalog.client.getOrder(idOf(hold))).value;
  }

  private load(ctx: RequestContext, hold: FlashstockHold): Promise<Order | null> {
    const relations = { customer: true, payments: true, lines: { productVariant: true } };
    return this.connection.getRepository(ctx, Order).findOne({ where: { id: hold.orderId }, relations });
  }

  /** The same transaction, in the order's channel. */
  private async inChannel(ctx: RequestContext, hold: FlashstockHold): Promise<RequestContext> {
    return ctx.copy((await this.channels.findOne(ctx, hold.channelId)) ?? (await this.channels.getDefaultChannel(ctx)));
  }
}

/** Money came, but too little to place the order. A cart that goes on with other goods alone is left to Vendure. */
function isPaidInVain(order: Order, ours: Line[]): boolean {
  const goesOn = ours.length === 0 && order.lines.length > 0 && order.state !== "Cancelled";
  return !order.orderPlacedAt && !goesOn && order.payments.some(isMoney);
}

function oweRefund(hold: FlashstockHold, reason: string): void {
  hold.stage = "refunding";
  hold.refundReason = reason;
}

function idOf(hold: FlashstockHold): string {
  if (hold.flashstockId === null) throw new Error(`order ${hold.orderCode} is ${hold.stage}, but has no order in flashstock`);
  return hold.flashstockId;
}
