// What the checkout needs of a payment provider.

/** A hold whose payment has begun. Every field is the same each time that it is given for the order. */
export interface Bill {
  orderId: string;
  items: { sku: string; quantity: number }[];
  /** The session must end by itself no later than this, which is an hour after the payment began. */
  closesAt: Date;
}

/** A provider's session for one order. `paid` and `closed` are final. */
export interface Payment {
  id: string;
  /** `open` while money may still come, as during a bank debit. `closed` once none can. */
  state: "open" | "paid" | "closed";
  /** Where the buyer pays. */
  url?: string;
}

/** A method that cannot tell what happened must throw. The hold then stays, which is safe. */
export interface PaymentProvider {
  /**
   * Gives the order's one session as it is now, and makes it if there is none. Key it by `orderId`.
   * If there is none and it is too late to make one, the payment is `closed`.
   */
  open(bill: Bill): Promise<Payment>;
  /** Tries to end the session, and gives it as it is afterwards: `paid`, if the buyer was quicker. */
  close(payment: Payment): Promise<Payment>;
  /** Gives the money back, once however often it is called. */
  refund(payment: Payment): Promise<void>;
}
