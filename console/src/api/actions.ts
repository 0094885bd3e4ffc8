// Making a change once, whatever becomes of its answer.
//
// An action's idempotency key is stored before it is sent, and kept until the service has said that it
// took effect. So any later try, from another form or after a reload, lands once or not at all.

import { signal } from "@preact/signals";
import { asFailure, Replay } from "./client";
import { refreshAfterChange } from "./live";
import { dismiss, notify } from "./notices";

const TIMEOUT_MS = 20_000;
/** Longer than a double click, whose second half would hit whatever the first has brought up. */
const SETTLE_MS = 800;

export interface Attempt {
  signal: AbortSignal;
  headers: { "Idempotency-Key": string };
}

export interface Action {
  /** The same for every try of one intention, such as adjusting one SKU. */
  id: string;
  /** Such as "Add 5 to cap". */
  what: string;
  /** Resolves to the sentence that reports its success. */
  send(attempt: Attempt): Promise<string>;
  timeoutMs?: number;
  /** It changes nothing, so a lost answer leaves no doubt. */
  onlyReads?: boolean;
}

interface Doubt {
  key: string;
  what: string;
}

/** What is on its way, by id. */
export const pending = signal<ReadonlyMap<string, string>>(new Map());
export const settling = signal(false);
let settleTimer: number | undefined;

/** No button acts for a moment. */
export function settle(): void {
  settling.value = true;
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => (settling.value = false), SETTLE_MS);
}

const DOUBT = "flashstock-doubt:";

/** An earlier try whose answer never came. */
export const doubtOf = (id: string): Doubt | undefined =>
  (JSON.parse(sessionStorage.getItem(DOUBT + id) ?? "null") as Doubt | null) ?? undefined;

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
const newKey = (): string => `console-${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`;

/** Reports a success at `place`, and rejects with a `Failure`. The caller waits while `id` is pending. */
export async function perform(action: Action, place: string): Promise<void> {
  const { id, what, onlyReads, timeoutMs = TIMEOUT_MS } = action;
  const earlier = doubtOf(id);
  const key = earlier?.key ?? newKey();
  if (!earlier && !onlyReads) sessionStorage.setItem(DOUBT + id, JSON.stringify({ key, what }));
  pending.value = new Map(pending.peek()).set(id, what);
  dismiss(id);
  try {
    const attempt = { signal: AbortSignal.timeout(timeoutMs), headers: { "Idempotency-Key": key } };
    const text = await action.send(attempt).catch((error: unknown) => afterEarlierTry(error, earlier));
    sessionStorage.removeItem(DOUBT + id);
    notify({ id, place, text, tone: "good" });
  } catch (error) {
    const failure = asFailure(error);
    if (!earlier && !failure.leavesDoubt) sessionStorage.removeItem(DOUBT + id);
    throw failure;
  } finally {
    pending.value = new Map([...pending.peek()].filter(([other]) => other !== id));
    settle();
    if (!onlyReads) refreshAfterChange();
  }
}

function afterEarlierTry(error: unknown, earlier: Doubt | undefined): string {
  const code = asFailure(error).problem?.code;
  if (earlier && (error instanceof Replay || code === "idempotency_key_reused")) {
    return `The first try worked: “${earlier.what}”. Nothing more was changed.`;
  }
  if (earlier && code?.endsWith("_exists")) {
    return `It exists now, so the first try seems to have worked: “${earlier.what}”. Nothing more was changed.`;
  }
  throw error;
}
