// When orders are reconciled: before the answer to the request that changed them, and every second.

import type { CallHandler, ExecutionContext, NestInterceptor, OnApplicationBootstrap, OnModuleDestroy } from "@nestjs/common";
import { Injectable } from "@nestjs/common";
import { Logger, TransactionalConnection } from "@vendure/core";
import { setTimeout as sleep } from "node:timers/promises";
import { mergeMap, type Observable } from "rxjs";
import { LessThanOrEqual } from "typeorm";
import { CancellationService } from "./cancellation.service";
import { CatalogService } from "./catalog.service";
import { FlashstockHold } from "./hold.entity";
import { HoldService } from "./hold.service";
import { LOGGER_CONTEXT } from "./options";
import { ReconcileService } from "./reconcile.service";

const PAUSE_MS = 1000;
const ORDERS_A_ROUND = 500;

/** Global, and so outside the resolver's transaction. */
@Injectable()
export class ReconcileAfterRequest implements NestInterceptor {
  constructor(
    private readonly holds: HoldService,
    private readonly service: ReconcileService,
  ) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const isGraphql = context.getType<string>() === "graphql";
    const request = isGraphql ? context.getArgByIndex<{ req?: object }>(2).req : context.getArgByIndex<object | undefined>(0);
    return next.handle().pipe(
      mergeMap(async (pending: unknown) => {
        // Vendure's transaction interceptor emits a promise, which settles after the commit.
        const answer = await pending;
        for (const orderId of request ? this.holds.popDue(request) : []) await this.service.reconcile(orderId).catch(logFailure);
        return answer;
      }),
    );
  }
}

/** Not a `ScheduledTask`, which never runs in a shop that lacks a scheduler or a worker. Any number may run at once. */
@Injectable()
export class Reconciler implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private loops: Promise<void>[] = [];

  constructor(
    private readonly connection: TransactionalConnection,
    private readonly catalog: CatalogService,
    private readonly cancellations: CancellationService,
    private readonly service: ReconcileService,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.catalog.load();
    await this.catalog.refresh();
    this.loops = [
      this.repeat(() => this.catalog.refresh()),
      this.repeat(() => this.cancellations.endHolds()),
      this.repeat(() => this.reconcileDue()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.loops);
  }

  private async repeat(work: () => Promise<void>): Promise<void> {
    const { signal } = this.stopping;
    while (await sleep(PAUSE_MS, true, { signal, ref: false }).catch(() => false)) await work().catch(logFailure);
  }

  private async reconcileDue(): Promise<void> {
    const due = await this.connection.rawConnection
      .getRepository(FlashstockHold)
      .find({ where: { dueAt: LessThanOrEqual(new Date()) }, order: { dueAt: "ASC" }, take: ORDERS_A_ROUND });
    for (const { orderId } of due) {
      if (!this.stopping.signal.aborted) await this.service.reconcile(orderId);
    }
  }
}

function logFailure(error: unknown): void {
  Logger.error(String(error), LOGGER_CONTEXT, error instanceof Error ? error.stack : undefined);
}
