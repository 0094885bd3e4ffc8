import { Injectable } from "@nestjs/common";
import { isGraphQlErrorResult, Logger, type Order, OrderService, type Payment, PaymentService } from "@vendure/core";
import type { RequestContext } from "@vendure/core";
import { LOGGER_CONTEXT } from "./options";

export function isMoney({ state }: Payment): boolean {
  return state === "Settled" || state === "Authorized";
}

/** For money that came in without its units. */
@Injectable()
export class RefundService {
  constructor(
    private readonly orders: OrderService,
    private readonly payments: PaymentService,
  ) {}

  async refundAndCancel(ctx: RequestContext, order: Order, reason: string): Promise<void> {
    let isDone = true;
    for (const payment of await this.orders.getOrderPayments(ctx, order.id)) {
      if (!(await this.giveBack(ctx, order, payment, reason))) isDone = false;
    }
    if (order.state !== "Cancelled") {
      const cancelled = await this.orders.cancelOrder(ctx, { orderId: order.id, cancelShipping: true, reason });
      if (isGraphQlErrorResult(cancelled)) isDone = false;
    }
    const outcome = isDone ? "It was refunded." : "Check by hand that it is cancelled and that its refund is completed.";
    const note = `Order ${order.code} was paid without its units (${reason}) ${outcome}`;
    await this.orders.addNoteToOrder(ctx, { id: order.id, note, isPublic: false });
    if (isDone) Logger.warn(note, LOGGER_CONTEXT);
    else Logger.error(note, LOGGER_CONTEXT);
  }

  /** False if the handler could not finish it. */
  private async giveBack(ctx: RequestContext, order: Order, payment: Payment, reason: string): Promise<boolean> {
    if (payment.state === "Authorized") {
      return !isGraphQlErrorResult(await this.orders.cancelPayment(ctx, payment.id));
    }
    const refunded = payment.refunds.reduce((sum, refund) => sum + (refund.state === "Failed" ? 0 : refund.total), 0);
    const amount = payment.amount - refunded;
    if (payment.state !== "Settled" || amount <= 0) return true;
    // `OrderService.refundOrder` refuses an order that was never placed.
    const input = { paymentId: payment.id, amount, reason, lines: [], shipping: 0, adjustment: 0 };
    const refund = await this.payments.createRefund(ctx, input, order, payment);
    return !isGraphQlErrorResult(refund) && refund.state === "Settled";
  }
}
