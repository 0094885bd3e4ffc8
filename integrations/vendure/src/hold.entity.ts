import { type DeepPartial, EntityId, type ID, type OrderState, VendureEntity } from "@vendure/core";
import { Column, Entity, Index } from "typeorm";
import type { Line } from "./lines";

export type Stage =
  /** Not paid yet. */
  | "held"
  /** Over, and the order has no units. It may take another hold. */
  | "released"
  /** The money is in, but the order was not placed, since its units were not at hand. */
  | "paid"
  /** The money must go back. This is committed first, so that no crash can lead to both a refund and a sale. */
  | "refunding"
  /** The order is placed, and flashstock has yet to confirm. */
  | "placed"
  | "confirmed";

/** Ties a Vendure order to its order in flashstock. It has no foreign key, as it must outlive a deleted cart. */
@Entity()
export class FlashstockHold extends VendureEntity {
  // eslint-disable-next-line @typescript-eslint/no-useless-constructor -- The base's is protected.
  constructor(input?: DeepPartial<FlashstockHold>) {
    super(input);
  }

  @Index({ unique: true })
  @EntityId()
  orderId!: ID;

  @Column()
  orderCode!: string;

  /** Where the order's payment methods are found. */
  @EntityId()
  channelId!: ID;

  @Index()
  @Column({ type: "varchar", nullable: true })
  flashstockId!: string | null;

  @Column("varchar")
  stage!: Stage;

  /** What is held or, once the order is placed, what the customer keeps. */
  @Column("simple-json")
  lines!: Line[];

  @Column({ type: Date })
  payBy!: Date;

  /** The state that a `paid` order was refused. */
  @Column({ type: "varchar", nullable: true })
  awaitedState!: OrderState | null;

  /** The refusal for which the order is refunded. */
  @Column({ type: "text", nullable: true })
  refundReason!: string | null;

  /** When the reconciler next has something to do. */
  @Index()
  @Column({ type: Date, nullable: true })
  dueAt!: Date | null;
}

export function isPaid(hold: FlashstockHold | null): boolean {
  return hold !== null && hold.stage !== "held" && hold.stage !== "released";
}
