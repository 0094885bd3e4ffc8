import { Args, Mutation, Parent, Query, ResolveField, Resolver } from "@nestjs/graphql";
import { Allow, Ctx, Order, OrderService, Permission, RequestContext, Transaction } from "@vendure/core";
import { parse } from "graphql";
import { HoldService } from "./hold.service";
import { PassService } from "./pass.service";
import { sentence } from "./refusal";

export const SHOP_SCHEMA = parse(`
  type FlashstockRefusalError implements ErrorResult {
    errorCode: ErrorCode!
    message: String!
    "The cause, such as hold_expired."
    code: String!
  }

  union AddFlashstockHoldResult = Order | FlashstockRefusalError

  extend type Order {
    "Until when flashstock's units are held for this order. Null if none are held."
    flashstockHeldUntil: DateTime
  }

  extend type Query {
    "A pass with which the signed-in customer's browser may hold units of this sale, for an hour."
    flashstockPass(sale: String!): String!
  }

  extend type Mutation {
    "Puts a hold that the signed-in customer won into their active order. It is safe to repeat."
    addFlashstockHoldToOrder(holdId: String!): AddFlashstockHoldResult!
  }
`);

interface RefusalError {
  __typename: "FlashstockRefusalError";
  errorCode: string;
  message: string;
  code: string;
}

@Resolver()
class PassResolver {
  constructor(
    private readonly orders: OrderService,
    private readonly passes: PassService,
  ) {}

  @Query()
  @Allow(Permission.Authenticated)
  flashstockPass(@Ctx() ctx: RequestContext, @Args("sale") sale: string): Promise<string> {
    return this.passes.sign(ctx, sale);
  }

  @Mutation()
  @Transaction()
  @Allow(Permission.Authenticated)
  async addFlashstockHoldToOrder(
    @Ctx() ctx: RequestContext,
    @Args("holdId") holdId: string,
  ): Promise<Order | RefusalError | undefined> {
    const outcome = await this.passes.claim(ctx, holdId);
    if ("order" in outcome) return this.orders.findOne(ctx, outcome.order.id);
    return {
      __typename: "FlashstockRefusalError",
      errorCode: "FLASHSTOCK_REFUSAL_ERROR",
      message: sentence(outcome),
      code: outcome.code,
    };
  }
}

@Resolver("AddFlashstockHoldResult")
class ResultResolver {
  @ResolveField()
  __resolveType(value: Order | RefusalError): string {
    return "errorCode" in value ? value.__typename : "Order";
  }
}

@Resolver("Order")
class OrderResolver {
  constructor(private readonly holds: HoldService) {}

  @ResolveField()
  async flashstockHeldUntil(@Ctx() ctx: RequestContext, @Parent() order: Order): Promise<Date | null> {
    const hold = await this.holds.find(ctx, order.id);
    return hold?.stage === "held" && hold.payBy > new Date() ? hold.payBy : null;
  }
}

export const SHOP_RESOLVERS = [PassResolver, ResultResolver, OrderResolver];
