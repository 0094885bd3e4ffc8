// Polling, and knowing when what it gave is no longer fresh. Every figure on a page comes through here.

import { computed, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { tick } from "../clock";
import { asFailure, type Failure } from "./client";

/** With the usual period, a stall shows within 9 s. */
const LATE_MS = 4000;
const GIVE_UP_MS = 8000;
const RETRY_MS = 2000;
/** A slow read is rested. The rest is bounded, since a stall looks like a slow read too. */
const REST_PER_COST = 4;
const LONGEST_REST_MS = 8000;

export interface Ask {
  signal: AbortSignal;
}

interface Pace {
  /** Infinity asks once. */
  everyMs?: number;
  /** Waits for the typing to stop. */
  delayMs?: number;
}

const running = signal<readonly Live<unknown>[]>([]);

export class Live<T> {
  readonly data = signal<T | undefined>(undefined);
  readonly failure = signal<Failure | undefined>(undefined);
  readonly answeredAt = signal<number | undefined>(undefined);
  /** When the request that is out was sent. */
  readonly askedAt = signal<number | undefined>(undefined);
  private readonly dueAt = signal(Date.now());
  /** Also true for a moment in a tab that was hidden. */
  readonly isOverdue = computed(() => tick.value > this.dueAt.value + LATE_MS);
  readonly isStale = computed(
    () =>
      this.failure.value?.isPassing === true || (this.isOverdue.value && tick.value > (this.askedAt.value ?? Infinity) + 1000),
  );

  private request?: AbortController;
  private timer?: number;

  constructor(
    private readonly load: (ask: Ask) => Promise<T>,
    readonly pace: Pace,
  ) {}

  /** Returns the function that stops it. */
  start(): () => void {
    running.value = [...running.peek(), this];
    this.timer = setTimeout(() => void this.ask(), this.pace.delayMs);
    return () => {
      running.value = running.peek().filter((other) => other !== this);
      this.cancel();
    };
  }

  async ask(): Promise<void> {
    this.cancel();
    const { everyMs = 4000 } = this.pace;
    const request = (this.request = new AbortController());
    const signal = AbortSignal.any([request.signal, AbortSignal.timeout(GIVE_UP_MS)]);
    const askedAt = (this.askedAt.value = Date.now());
    this.dueAt.value = Math.min(this.dueAt.peek(), askedAt);
    const result = await this.load({ signal }).then(
      (data) => ({ data, failure: undefined }),
      (error: unknown) => ({ data: undefined, failure: asFailure(error) }),
    );
    if (request.signal.aborted) return;

    const now = Date.now();
    let restMs = RETRY_MS;
    if (!result.failure?.isPassing) {
      restMs = Math.max(everyMs, Math.min((now - askedAt) * REST_PER_COST, LONGEST_REST_MS));
      this.data.value = result.data;
      this.answeredAt.value = now;
      this.dueAt.value = now + restMs;
    }
    this.failure.value = result.failure;
    this.askedAt.value = undefined;
    if (restMs < Infinity) this.timer = setTimeout(() => void (document.hidden || this.ask()), restMs);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.request?.abort();
  }
}

/** `subject` holds all that `load` depends on. Each subject has its own answers, so a late one overwrites nothing. */
export function useLive<T>(subject: unknown[], load: (ask: Ask) => Promise<T>, pace: Pace = {}): Live<T> {
  // eslint-disable-next-line react-hooks/exhaustive-deps -- `subject` stands for them
  const live = useMemo(() => new Live(load, pace), [JSON.stringify(subject)]);
  useEffect(() => live.start(), [live]);
  return live;
}

export const anyOverdue = computed(() => running.value.some((live) => live.isOverdue.value));
export const anyStale = computed(() => running.value.some((live) => live.isStale.value));
export const anyUnauthorized = computed(() => running.value.some((live) => live.failure.value?.problem?.status === 401));

export function refreshAfterChange(): void {
  for (const live of running.peek()) void live.ask();
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  for (const live of running.peek()) if (live.askedAt.peek() === undefined) void live.ask();
});
