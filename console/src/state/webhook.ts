// How a webhook endpoint is doing.

import type { Webhook } from "../api/types";
import { counted, duration, quoted } from "../format";
import type { State } from "./labels";

const LONGEST_USUAL_LAG_SECONDS = 60;

export function webhookState({ enabled, failures, delivered_at, moved_at, last_error_at, lag_seconds }: Webhook): State {
  if (!enabled) return "switched_off";
  if (failures > 0) return "failing";
  if (lag_seconds > LONGEST_USUAL_LAG_SECONDS) return "behind";
  // A move clears the failures, and proves nothing.
  const isSince = (other: string | null): boolean => Date.parse(delivered_at ?? "") >= (other ? Date.parse(other) : 0);
  return isSince(moved_at) && isSince(last_error_at) ? "working" : "unproven";
}

export const lagInWords = ({ lag_events, lag_seconds }: Webhook): string =>
  lag_events > 0 ? `${counted(lag_events, "event")}, ${duration(lag_seconds)}` : "Nothing";

/** Undefined if nothing is known to be wrong. */
export function webhookTrouble(webhook: Webhook): string | undefined {
  const troubles: Partial<Record<State, string>> = {
    switched_off: "is switched off, so your shop hears nothing through it",
    failing: "is failing, so your shop is not hearing what happens",
    behind: `is ${duration(webhook.lag_seconds)} behind`,
  };
  const trouble = troubles[webhookState(webhook)];
  return trouble && `The webhook ${quoted(webhook.name)} ${trouble}.`;
}
