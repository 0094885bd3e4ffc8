// Takes a provider's notice in the steps that Vendure's own Stripe and Mollie plugins take.

import { Controller, Inject, Post, Req } from "@nestjs/common";
import { OrderService, PluginCommonModule, RequestContextService, TransactionalConnection, VendurePlugin } from "@vendure/core";

class NoticeController {
  async notice(req) {
    const outer = await this.contexts.create({ apiType: "admin", req });
    return this.connection.withTransaction(outer, async (ctx) => {
      const order = await this.orders.findOneByCode(ctx, req.params.code);
      if (order.state !== "ArrangingPayment") {
        const moved = await this.orders.transitionToState(ctx, order.id, "ArrangingPayment");
        if (moved.errorCode) return { recorded: false };
      }
      const metadata = { isNotice: true, paid: Number(req.params.amount) };
      const paid = await this.orders.addPaymentToOrder(ctx, order.id, { method: "card", metadata });
      return { recorded: !paid.errorCode };
    });
  }
}

// Plain JavaScript has no syntax for decorators.
const { prototype } = NoticeController;
Inject(RequestContextService)(prototype, "contexts");
Inject(TransactionalConnection)(prototype, "connection");
Inject(OrderService)(prototype, "orders");
Req()(prototype, "notice", 0);
Post(":code/:amount")(prototype, "notice", Object.getOwnPropertyDescriptor(prototype, "notice"));
Controller("notices")(NoticeController);

export class Webhook {}
VendurePlugin({ imports: [PluginCommonModule], controllers: [NoticeController], compatibility: "^3" })(Webhook);
