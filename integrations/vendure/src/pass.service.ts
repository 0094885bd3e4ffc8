// For a sale that browsers buy from directly: a pass on the way in, and on the way back the hold that it won.

import { Inject, Injectable } from "@nestjs/common";
import {
  ActiveOrderService,
  Customer,
  CustomerService,
  ForbiddenError,
  idsAreEqual,
  InternalServerError,
  isGraphQlErrorResult,
  type Order,
  OrderService,
  ProductVariant,
  type RequestContext,
  TransactionalConnection,
  UserInputError,
} from "@vendure/core";
import { IsNull } from "typeorm";
import { CatalogService } from "./catalog.service";
import { type RemoteOrder, signPass } from "./client";
import { FlashstockHold } from "./hold.entity";
import { endOf, HoldService, inSeconds } from "./hold.service";
import { sameUnits } from "./lines";
import { OPTIONS, type Options } from "./options";
import { orUnavailable, type Refused } from "./refusal";
import { StockService } from "./stock.service";

const HOLD_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const OVER = { expired: "hold_expired", cancelled: "order_cancelled", confirmed: "order_confirmed" };
/** Only an extension that moves a hold's end takes it out of the pass's hands. */
const MARGIN_SECONDS = 60;

/** Thrown, so that the changes to the cart are rolled back. */
class Refusal extends Error {
  constructor(readonly refused: Refused) {
    super(refused.code);
  }
}

@Injectable()
export class PassService {
  constructor(
    @Inject(OPTIONS) private readonly options: Options,
    private readonly connection: TransactionalConnection,
    private readonly activeOrders: ActiveOrderService,
    private readonly customers: CustomerService,
    private readonly orders: OrderService,
    private readonly catalog: CatalogService,
    private readonly holds: HoldService,
    private readonly stock: StockService,
  ) {}

  async sign(ctx: RequestContext, sale: string): Promise<string> {
    const { passSecret, buyer, isPresale, mayHavePass, passWeight } = this.options;
    if (passSecret === undefined) throw new InternalServerError("FlashstockPlugin has no `passSecret`");
    if (sale === "" || Array.from(sale).length > 128) throw new UserInputError("A sale's name has 1 to 128 characters");
    const customer = await this.signedIn(ctx);
    if (!(await mayHavePass(ctx, customer, sale))) throw new ForbiddenError();
    const presale = await isPresale(ctx, customer);
    const weight = await passWeight?.(ctx, customer, sale);
    return signPass({ secret: passSecret, buyer: buyer(customer), sale, presale, weight });
  }

  /** Makes a hold that the customer won the hold of their active order. */
  async claim(ctx: RequestContext, holdId: string): Promise<{ order: Order } | Refused> {
    const customer = await this.signedIn(ctx);
    return orUnavailable(async () => {
      const remote = HOLD_ID.test(holdId) ? (await this.catalog.client.getOrder(holdId)).value : undefined;
      if (remote?.buyer !== this.options.buyer(customer)) return { code: "unknown_order" };
      if (remote.status !== "held") return { code: OVER[remote.status] };

      // Two tabs would otherwise each make an order.
      await this.holds.lockRow(ctx, Customer, customer.id);
      const order = await this.activeOrders.getActiveOrder(ctx, undefined, true);
      try {
        await this.connection.withTransaction(ctx, (inner) => this.attach(inner, order, remote));
        return { order };
      } catch (error) {
        if (error instanceof Refusal) return error.refused;
        throw error;
      }
    });
  }

  private async attach(ctx: RequestContext, order: Order, remote: RemoteOrder): Promise<void> {
    const hold = (await this.holds.lock(ctx, order.id)) ?? this.holds.blank(ctx, order);
    const owner = await this.connection.getRepository(ctx, FlashstockHold).findOneBy({ flashstockId: remote.id });
    if (owner && !idsAreEqual(owner.orderId, order.id)) throw new Refusal({ code: "order_in_payment" });
    if (hold.stage !== "released") {
      if (hold.flashstockId === remote.id) return;
      throw new Refusal({ code: "order_has_hold" });
    }

    const wanted = [];
    for (const { sku, quantity } of remote.items) wanted.push({ productVariant: await this.variantOf(ctx, sku), quantity });
    await this.fillCart(ctx, order, wanted);

    // Last, so that a claim which fails leaves the hold in the pass's hands, and no longer than it was.
    const payBy = new Date(Math.max(inSeconds(this.options.holdSeconds).getTime(), endOf(remote).getTime()));
    const extended = await this.holds.extend(remote.id, Math.ceil((payBy.getTime() - Date.now()) / 1000) + MARGIN_SECONDS);
    if (!extended.ok) throw new Refusal(extended.refusal);
    if (!sameUnits(extended.value.items, remote.items)) throw new Refusal({ code: "order_changed" });

    hold.flashstockId = remote.id;
    hold.stage = "held";
    hold.lines = await this.catalog.linesOf(wanted);
    hold.payBy = new Date(Math.min(payBy.getTime(), endOf(extended.value).getTime()));
    await this.holds.saveAsDue(ctx, hold);
  }

  /** Puts these lines in place of flashstock's others, which could take the order past a limit. */
  private async fillCart(
    ctx: RequestContext,
    order: Order,
    wanted: { productVariant: ProductVariant; quantity: number }[],
  ): Promise<void> {
    const cart = accepted(await this.orders.findOne(ctx, order.id));
    if (cart.state !== "AddingItems") accepted(await this.orders.transitionToState(ctx, cart.id, "AddingItems"));
    const ours = await this.catalog.linesOf(cart.lines);
    const replaced = cart.lines.filter((line) => ours.some(({ variantId }) => idsAreEqual(variantId, line.productVariantId)));
    const replacedIds = replaced.map(({ id }) => id);
    if (replacedIds.length > 0) accepted(await this.orders.removeItemsFromOrder(ctx, cart.id, replacedIds));

    const variants = wanted.map(({ productVariant }) => productVariant);
    this.stock.skipCheck(ctx, variants);
    for (const { productVariant, quantity } of wanted) {
      accepted(await this.orders.addItemToOrder(ctx, cart.id, productVariant.id, quantity));
    }
    this.stock.resumeCheck(ctx);
  }

  private async variantOf(ctx: RequestContext, sku: string): Promise<ProductVariant> {
    const live = { enabled: true, deletedAt: IsNull() };
    const variant = await this.connection
      .getRepository(ctx, ProductVariant)
      .findOne({
        where: { sku, ...live, product: live, channels: { id: ctx.channelId } },
        order: { id: "ASC" },
        loadEagerRelations: false,
      });
    if (!variant) throw new Refusal({ code: "unknown_sku", sku });
    return variant;
  }

  private async signedIn(ctx: RequestContext): Promise<Customer> {
    const customer = ctx.activeUserId && (await this.customers.findOneByUserId(ctx, ctx.activeUserId));
    if (!customer) throw new ForbiddenError();
    return customer;
  }
}

function accepted(result: Order | { errorCode: string; message: string } | undefined): Order {
  if (!result || isGraphQlErrorResult(result)) throw new Refusal({ code: "order_refused" });
  return result;
}
