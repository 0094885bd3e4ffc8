import { Parent, ResolveField, Resolver } from "@nestjs/graphql";
import { Ctx, Order, RequestContext } from "@vendure/core";
import { parse } from "graphql";
import { HoldService } from "./hold.service";

export const SHOP_SCHEMA = parse(`
  extend type Order {
    "Until when flashstock's units are held for this order. Null if none are held."
    flashstockHeldUntil: DateTime
  }
`);

@Resolver("Order")
export class OrderResolver {
  constructor(private readonly holds: HoldService) {}

  @ResolveField()
  async flashstockHeldUntil(@Ctx() ctx: RequestContext, @Parent() order: Order): Promise<Date | null> {
    const hold = await this.holds.find(ctx, order.id);
    return hold?.stage === "held" && hold.payBy > new Date() ? hold.payBy : null;
  }
}
