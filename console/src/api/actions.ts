// Making a change once, whatever becomes of its answer.
//
// Most changes state a result, and are safe to repeat. The others carry an idempotency key, which is stored
// before it is sent and kept until the service has said that it took effect. So of all the tries, from another
// form or after a reload too, at most one lands.

import { signal } from "@preact/signals";
import { quoted } from "../format";
import { asFailure, refusal, Replay } from "./client";
import { LOST } from "./explain";
import { refreshAfterChange } from "./live";
import { dismiss, notify, withoutBuyer } from "./notices";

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
  /** Resolves to the sentence that reports its success, unless the page does that. `isRetry` if an earlier try got no answer. */
  send(attempt: Attempt, isRetry: boolean): Promise<string | undefined>;
  /** An idempotency key that a colleague with the same intention would use too. Otherwise it is random. */
  sharedKey?: string;
  timeoutMs?: number;
  /** It changes nothing, so a lost answer leaves no doubt. */
  onlyReads?: boolean;
}

interface Doubt {
  key: string;
  tries: string[];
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

/** Earlier tries whose answers never came. */
export const doubtOf = (id: string): Doubt | undefined =>
  (JSON.parse(sessionStorage.getItem(DOUBT + id) ?? "null") as Doubt | null) ?? undefined;

/** Each keeps its key, so that it still cannot be done twice. */
export function forgetInDoubts(buyer: string): void {
  for (const stored of Object.keys(sessionStorage).filter((name) => name.startsWith(DOUBT))) {
    const doubt = doubtOf(stored.slice(DOUBT.length));
    const tries = doubt?.tries.map((what) => withoutBuyer(what, buyer));
    sessionStorage.setItem(stored, JSON.stringify({ ...doubt, tries }));
  }
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
const newKey = (): string => `console-${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`;

/** Reports a success at `place`, and rejects with a `Failure`. The caller waits while `id` is pending. */
export async function perform(action: Action, place: string): Promise<void> {
  const { id, what, onlyReads, timeoutMs = TIMEOUT_MS } = action;
  const earlier = doubtOf(id);
  const key = earlier?.key ?? action.sharedKey ?? newKey();
  const tries = [...new Set([...(earlier?.tries ?? []), what])];
  if (!onlyReads) sessionStorage.setItem(DOUBT + id, JSON.stringify({ key, tries }));
  pending.value = new Map(pending.peek()).set(id, what);
  dismiss(id);
  try {
    const attempt = { signal: AbortSignal.timeout(timeoutMs), headers: { "Idempotency-Key": key } };
    const text = await action
      .send(attempt, earlier !== undefined)
      .catch((error: unknown) => afterEarlierTry(error, action, earlier));
    sessionStorage.removeItem(DOUBT + id);
    if (text === undefined) dismiss(id);
    else notify({ id, place, text, tone: "good" });
  } catch (error) {
    const failure = asFailure(error);
    if (!failure.leavesDoubt) {
      if (earlier && doubtOf(id)) sessionStorage.setItem(DOUBT + id, JSON.stringify(earlier));
      else sessionStorage.removeItem(DOUBT + id);
    }
    throw failure;
  } finally {
    pending.value = new Map([...pending.peek()].filter(([other]) => other !== id));
    settle();
    if (!onlyReads) refreshAfterChange();
  }
}

export const anyOf = ({ tries }: Doubt): string => tries.map(quoted).join(" or ");

/** Only the very same request is a success. Anything else leaves its form open, to be thought over. */
function afterEarlierTry(error: unknown, { id, what }: Action, earlier: Doubt | undefined): string {
  const code = asFailure(error).problem?.code;
  if (!earlier && (error instanceof Replay || code === "idempotency_key_reused")) {
    throw refusal("Somebody has just done this too, so yours was not carried out. Close this, and check what they did.");
  }
  if (error instanceof Replay) return `The first try worked: ${quoted(what)}. Nothing more was changed.`;
  const isMadeAlready = code === "sku_exists" || code === "sale_exists" || code === "allocation_exists";
  if (!earlier || !(code === "idempotency_key_reused" || isMadeAlready)) throw error;
  sessionStorage.removeItem(DOUBT + id);
  throw refusal(
    code === "idempotency_key_reused"
      ? `The first try worked: ${anyOf(earlier)}. This one differs from it, and was not carried out. Send it again only if you want both.`
      : "It exists now: either the first try worked, or it was there before. Close this, and check that it is as you meant.",
  );
}

addEventListener("pagehide", () => {
  for (const [id, what] of pending.peek()) if (doubtOf(id)) notify({ id, place: "", tone: "bad", text: `${what}: ${LOST}` });
});
