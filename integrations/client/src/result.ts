// A refusal is an answer, and is returned. A failure to get an answer is thrown.

import type { Problem } from "./types";

/** The service's "no", such as `insufficient_stock`. Branch on its `code`. */
export type Refusal = Problem;

export type Result<T> = { ok: true; value: T; refusal?: undefined } | { ok: false; value?: undefined; refusal: Refusal };

interface Circumstances {
  problem?: Problem;
  outcomeUnknown?: boolean;
  idempotencyKey?: string;
  cause?: unknown;
}

/** The service could not be reached, stayed overloaded, or did not accept the key. */
export class FlashstockError extends Error {
  override readonly name = "FlashstockError";
  /** The service's last answer, if it gave one. */
  readonly problem?: Problem;
  /** The change may have been made. Repeat the call with `idempotencyKey` to find out. */
  readonly outcomeUnknown: boolean;
  readonly idempotencyKey?: string;

  constructor(message: string, { problem, outcomeUnknown = false, idempotencyKey, cause }: Circumstances = {}) {
    super(message, { cause });
    this.problem = problem;
    this.outcomeUnknown = outcomeUnknown;
    this.idempotencyKey = idempotencyKey;
  }
}

/** For a call that you do not expect to be refused: gives its value, or throws. */
export function unwrap<T>(result: Result<T>): T {
  if (result.ok) return result.value;
  throw new FlashstockError(`${result.refusal.code}: ${result.refusal.detail}`, { problem: result.refusal });
}
