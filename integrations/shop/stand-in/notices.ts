// Signed webhook events, at their worst: each comes twice, each time late by chance, and so out of order.

import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { newId, nowSeconds, type Session } from "./account.ts";

const RETRY_MS = 500;

export interface NoticeOptions {
  webhookUrl: string;
  webhookSecret: string;
  /** The most that a notice is late. */
  lateMs: number;
}

export class Notices {
  readonly #underWay = new Set<Promise<void>>();
  readonly #stopped = new AbortController();

  constructor(private readonly options: NoticeOptions) {}

  send(type: string, session: Session): void {
    const body = JSON.stringify({ id: newId("evt"), object: "event", type, created: nowSeconds(), data: { object: session } });
    for (let copy = 0; copy < 2; copy++) {
      const delivery = this.#deliver(body).finally(() => this.#underWay.delete(delivery));
      this.#underWay.add(delivery);
    }
  }

  /** Resolves once every notice has been answered with a 2xx. */
  async delivered(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
  }

  stop(): void {
    this.#stopped.abort();
  }

  async #deliver(body: string): Promise<void> {
    const { webhookUrl, webhookSecret, lateMs } = this.options;
    await sleep(Math.random() * lateMs, undefined, { ref: false });
    while (!this.#stopped.signal.aborted) {
      const time = nowSeconds();
      const signature = createHmac("sha256", webhookSecret).update(`${time}.${body}`).digest("hex");
      const headers = { "Content-Type": "application/json", "Stripe-Signature": `t=${time},v1=${signature}` };
      const answer = await fetch(webhookUrl, { method: "POST", headers, body }).catch(() => undefined);
      await answer?.body?.cancel();
      if (answer?.ok) return;
      await sleep(RETRY_MS);
    }
  }
}
