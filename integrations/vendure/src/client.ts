// The client is compiled into this package, which therefore installs from its own file alone.

export { cancelledSales, strandedHolds } from "../../client/src/cancelled";
export { Flashstock } from "../../client/src/client";
export { confirmPaid } from "../../client/src/paid";
export { signPass } from "../../client/src/passes";
export { FlashstockError, type Refusal, type Result, unwrap } from "../../client/src/result";
export type { Order as RemoteOrder } from "../../client/src/types";
