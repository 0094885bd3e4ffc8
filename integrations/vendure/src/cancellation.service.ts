// When a sale is cancelled, its customers' time to pay is up at once, so the reconciler closes their payments.

import { Injectable } from "@nestjs/common";
import { TransactionalConnection } from "@vendure/core";
import { CatalogService } from "./catalog.service";
import { strandedHolds } from "./client";
import { FlashstockHold } from "./hold.entity";
import { HoldService } from "./hold.service";

@Injectable()
export class CancellationService {
  constructor(
    private readonly connection: TransactionalConnection,
    private readonly catalog: CatalogService,
    private readonly holds: HoldService,
  ) {}

  /** After a failure, the sale comes up again. */
  async endHolds(): Promise<void> {
    for (const sale of this.catalog.newlyCancelled) {
      const stranded = new Set((await strandedHolds(this.catalog.client, sale)).map(({ id }) => id));
      const isStranded = (hold: FlashstockHold): boolean => hold.stage === "held" && stranded.has(hold.flashstockId ?? "");
      const repository = this.connection.rawConnection.getRepository(FlashstockHold);
      const open = stranded.size > 0 ? await repository.findBy({ stage: "held" }) : [];
      for (const { orderId } of open.filter(isStranded)) {
        await this.connection.withTransaction(async (ctx) => {
          const hold = await this.holds.lock(ctx, orderId);
          if (!hold || !isStranded(hold)) return;
          hold.payBy = new Date();
          await this.holds.saveAsDue(ctx, hold);
        });
      }
      this.catalog.newlyCancelled.delete(sale);
    }
  }
}
