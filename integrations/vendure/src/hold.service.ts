// The half of the protocol that runs inside Vendure's transactions. It only ever holds units, so whatever a
// rollback or a crash leaves behind lapses by itself. The reconciler confirms and returns them, after the commit.

import { Inject, Injectable } from "@nestjs/common";
import { ModuleRef } from "@nestjs/core";
import type { Customer, ID, RequestContext } from "@vendure/core";
import { idsAreEqual, Injector, Logger, Order, TransactionalConnection } from "@vendure/core";
import { CatalogService } from "./catalog.service";
import { type RemoteOrder, type Result, unwrap } from "./client";
import { FlashstockHold, isPaid } from "./hold.entity";
import { type Line, sameUnits, toItems } from "./lines";
import { LOGGER_CONTEXT, OPTIONS, type Options } from "./options";
import { orUnavailable, type Refused } from "./refusal";

/** How long units wait for a payment that has begun, should either side be down meanwhile. */
export const PAYMENT_SECONDS = 3600;

export function inSeconds(seconds: number): Date {
  return new Date(Date.now() + seconds * 1000);
}

@Injectable()
export class HoldService {
  private readonly dueByRequest = new WeakMap<object, Set<ID>>();
  private readonly keptByTransaction = new WeakMap<object, FlashstockHold>();

  constructor(
    @Inject(OPTIONS) private readonly options: Options,
    private readonly moduleRef: ModuleRef,
    private readonly connection: TransactionalConnection,
    private readonly catalog: CatalogService,
  ) {}

  find(ctx: RequestContext, orderId: ID): Promise<FlashstockHold | null> {
    return this.connection.getRepository(ctx, FlashstockHold).findOneBy({ orderId });
  }

  /** Whatever changes a hold has its order's row first, until the commit. */
  async lock(ctx: RequestContext, orderId: ID): Promise<FlashstockHold | null> {
    await this.lockRow(ctx, Order, orderId);
    return this.find(ctx, orderId);
  }

  /** An update that changes nothing. Unlike FOR UPDATE, it does not deadlock with inserts that refer to the row. */
  async lockRow(ctx: RequestContext, entity: typeof Order | typeof Customer, id: ID): Promise<void> {
    const column = this.connection.rawConnection.driver.escape("updatedAt");
    await this.connection.getRepository(ctx, entity).update(id, { updatedAt: () => column });
  }

  /** Locks an order's hold if it has one that is not over. Most orders have none, and pay for one read. */
  async lockIfAny(ctx: RequestContext, orderId: ID): Promise<FlashstockHold | null> {
    const seen = await this.find(ctx, orderId);
    return seen && seen.stage !== "released" ? this.lock(ctx, orderId) : null;
  }

  /** Also locks a hold that is over, which a payment may be taking again just now. */
  async lockIfEver(ctx: RequestContext, orderId: ID): Promise<FlashstockHold | null> {
    return (await this.find(ctx, orderId)) && this.lock(ctx, orderId);
  }

  /** Vendure reads an order before we can lock it, and goes on with that copy. Call this under the lock. */
  async isStale(ctx: RequestContext, order: Order): Promise<boolean> {
    const stored = await this.connection
      .getRepository(ctx, Order)
      .findOne({ where: { id: order.id }, relations: { lines: true } });
    return !stored || summaryOf(stored) !== summaryOf(order);
  }

  /** Whether the order can no longer be paid on a provider's page, as far as the shop lets us know. */
  async closePayment(ctx: RequestContext, { orderId: id, orderCode: code }: FlashstockHold): Promise<boolean> {
    const { closePayment } = this.options;
    try {
      return !closePayment || (await closePayment(ctx, { id, code }, new Injector(this.moduleRef)));
    } catch (error) {
      Logger.error(`The payment of order ${code} could not be closed: ${String(error)}`, LOGGER_CONTEXT);
      return false;
    }
  }

  blank(ctx: RequestContext, order: Order): FlashstockHold {
    const ids = { orderId: order.id, orderCode: order.code, channelId: ctx.channelId, flashstockId: null };
    return new FlashstockHold({ ...ids, stage: "released", lines: [], payBy: new Date() });
  }

  async save(ctx: RequestContext, hold: FlashstockHold): Promise<void> {
    const repository = this.connection.getRepository(ctx, FlashstockHold);
    const { flashstockId, stage, lines, payBy, awaitedState, refundReason, dueAt } = hold;
    const changes = { flashstockId, stage, lines, payBy, awaitedState, refundReason, dueAt };
    if (repository.hasId(hold)) await repository.update(hold.id, changes);
    else await repository.insert(hold);
  }

  /** Leaves the rest to the reconciler, which runs before the request is answered, or else within seconds. */
  async saveAsDue(ctx: RequestContext, hold: FlashstockHold): Promise<void> {
    hold.dueAt = new Date();
    await this.save(ctx, hold);
    if (ctx.req) this.dueByRequest.set(ctx.req, new Set(this.dueByRequest.get(ctx.req)).add(hold.orderId));
  }

  /** The orders that a request has left to the reconciler. */
  popDue(request: object): ID[] {
    const orderIds = [...(this.dueByRequest.get(request) ?? [])];
    this.dueByRequest.delete(request);
    return orderIds;
  }

  /** Before payment starts, or before the money is taken: makes sure that an unpaid order has its units. */
  secure(ctx: RequestContext, order: Order, step: "checkout" | "charge"): Promise<Refused | undefined> {
    return orUnavailable(async () => {
      const lines = await this.catalog.linesOf(order.lines);
      if (lines.length === 0) return undefined;
      const hold = (await this.lock(ctx, order.id)) ?? this.blank(ctx, order);
      // A second click or notice, which read the order before the first had paid it.
      if (isPaid(hold) || hold.refundReason) return { code: "order_confirmed" };
      if (step === "charge" && (await this.isStale(ctx, order))) return { code: "order_changed" };
      const before = JSON.stringify(hold);
      const refused = await this.take(ctx, hold, order.customer, lines, step === "charge");
      if (JSON.stringify(hold) === before) return refused;
      // Only the reconciler extends a hold for a hosted payment, since nothing would end one that was rolled back.
      if (step === "checkout" && this.options.closePayment) await this.saveAsDue(ctx, hold);
      else await this.save(ctx, hold);
      return refused;
    });
  }

  /** Has flashstock hold exactly `lines`, and notes that in `hold`, which the caller has locked and will save. */
  async take(
    ctx: RequestContext,
    hold: FlashstockHold,
    customer: Customer | undefined,
    lines: Line[],
    forPayment: boolean,
  ): Promise<Refused | undefined> {
    const { client } = this.catalog;
    const buyer = customer ? this.options.buyer(customer) : null;
    const presale = customer !== undefined && (await this.options.isPresale(ctx, customer));
    const items = toItems(lines);
    const seconds = forPayment ? PAYMENT_SECONDS : this.options.holdSeconds;
    const wanted = { items, buyer, presale, reference: hold.orderCode, hold_seconds: seconds };

    let remote: RemoteOrder | undefined;
    if (hold.flashstockId === null) {
      // The key spares most orders the search for a hold that a crash has left.
      const first = await client.placeOrder(wanted, { idempotencyKey: `vendure:${encodeURIComponent(hold.orderCode)}` });
      if (!first.ok && first.refusal.code !== "idempotency_key_reused") return first.refusal;
      if (first.value?.status === "held" && endOf(first.value) > inSeconds(seconds / 2)) remote = first.value;
    }
    remote ??= await this.findOpen(hold, forPayment ? PAYMENT_SECONDS : 1);
    if (remote && remote.buyer !== buyer) {
      // Otherwise a guest could hold under one name and pay under another, past the limit.
      await client.cancel(remote.id);
      remote = undefined;
    }
    if (!remote) {
      if (hold.stage === "held") hold.stage = "released";
      const placed = await client.placeOrder(wanted);
      if (!placed.ok) return placed.refusal;
      remote = placed.value;
    } else if (!sameUnits(remote.items, items)) {
      const amended = await client.amend(remote.id, items);
      if (!amended.ok) return amended.refusal;
    }

    if (remote.id !== hold.flashstockId) {
      const payBy = new Date(Math.min(inSeconds(this.options.holdSeconds).getTime(), endOf(remote).getTime()));
      Object.assign(hold, { flashstockId: remote.id, payBy, dueAt: payBy });
    }
    hold.stage = "held";
    hold.lines = lines;
    const transaction = this.transactionOf(ctx);
    if (forPayment && transaction) this.keptByTransaction.set(transaction, hold);
    return undefined;
  }

  /** The hold that this transaction has locked and secured for the order's payment, if it has. */
  keptForPayment(ctx: RequestContext, orderId: ID): FlashstockHold | undefined {
    const transaction = this.transactionOf(ctx);
    const hold = transaction && this.keptByTransaction.get(transaction);
    return hold?.stage === "held" && idsAreEqual(hold.orderId, orderId) ? hold : undefined;
  }

  /** An extension never shortens a hold, and is refused once it is over, so it also tells whether it is open. */
  async extend(flashstockId: string, seconds: number): Promise<Result<RemoteOrder>> {
    const extended = await this.catalog.client.extend(flashstockId, seconds);
    // A long offer may be near the limit of 24 hours. It still has the time that it had.
    return extended.refusal?.status === 422 ? this.catalog.client.extend(flashstockId, 1) : extended;
  }

  private transactionOf(ctx: RequestContext): object | undefined {
    return this.connection.getRepository(ctx, FlashstockHold).manager.queryRunner;
  }

  private async findOpen(hold: FlashstockHold, seconds: number): Promise<RemoteOrder | undefined> {
    if (hold.flashstockId && hold.stage !== "released") {
      const { value } = await this.extend(hold.flashstockId, seconds);
      if (value) return value;
    }
    // A try that crashed may have left a hold, which would now keep its own customer out.
    const { orders } = unwrap(await this.catalog.client.call("GET /orders", { query: { reference: hold.orderCode } }));
    for (const { id } of orders.filter(({ status }) => status === "held")) {
      const { value } = await this.extend(id, seconds);
      if (value) return value;
    }
    return undefined;
  }
}

function summaryOf({ state, totalWithTax, lines }: Order): string {
  const units = lines.map(({ productVariantId, quantity }) => [productVariantId, quantity].join());
  return JSON.stringify([state, totalWithTax, units.sort()]);
}

export function endOf(remote: RemoteOrder): Date {
  return new Date(remote.expires_at ?? 0);
}
