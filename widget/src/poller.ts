import { Unreachable } from "./service";

const LONGEST_BACKOFF_MS = 15_000;

/** Never shorter than asked, and up to a quarter longer, so that a crowd does not ask in step. */
export const jittered = (ms: number): number => ms * (1 + Math.random() / 4);

export function backoffMs(failures: number, { retryAfterMs }: Unreachable): number {
  return jittered(Math.max(retryAfterMs, Math.min(500 * 2 ** failures, LONGEST_BACKOFF_MS)));
}

/** Runs `step` again after the pause that it gives, or only when woken if it gives none. It rests in a hidden tab. */
export class Poller {
  failures = 0;
  #timer: number | undefined;
  #running = false;
  #wokenMeanwhile = false;

  constructor(
    private readonly step: () => Promise<number | undefined>,
    private readonly afterStep: () => void,
    private readonly stopped: AbortSignal,
  ) {}

  wake(): void {
    clearTimeout(this.#timer);
    if (this.#running) this.#wokenMeanwhile = true;
    else if (!document.hidden && !this.stopped.aborted) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    let pauseMs: number | undefined;
    try {
      pauseMs = await this.step();
      this.failures = 0;
    } catch (error) {
      if (!(error instanceof Unreachable)) reportError(error);
      pauseMs = backoffMs(++this.failures, error instanceof Unreachable ? error : new Unreachable());
    }
    if (this.#wokenMeanwhile) pauseMs = 0;
    this.#running = false;
    this.#wokenMeanwhile = false;
    if (pauseMs !== undefined) this.#timer = setTimeout(this.wake.bind(this), pauseMs);
    this.afterStep();
  }
}
