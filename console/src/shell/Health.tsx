// "Healthy" is said only while the service says so, its webhooks are in order and every figure on the page is fresh.

import type { VNode } from "preact";
import { anyOverdue, anyStale, type Live } from "../api/live";
import type { Schemas, Webhook } from "../api/types";
import { timeOfDay } from "../format";
import { href, route } from "../route";
import type { Tone } from "../state/labels";
import { webhookTrouble } from "../state/webhook";
import { Pill } from "../ui/values";

export interface Vitals {
  health: Live<Schemas["Readiness"]>;
  webhooks: Live<Webhook[]>;
}

const troubles = ({ webhooks }: Vitals): string[] =>
  (webhooks.data.value ?? []).flatMap((webhook) => webhookTrouble(webhook) ?? []);

/** A tone, a word, and a sentence if it deserves a banner. */
function standing(vitals: Vitals): [Tone, string, string?] {
  const { health, webhooks } = vitals;
  const failure = health.failure.value;
  const answeredAt = health.answeredAt.value;
  const old = "The figures here are not up to date. They will come back by themselves.";
  if (failure?.problem) return ["bad", "Down", `The instance that answered cannot take orders: ${failure.message}. ${old}`];
  if (health.isStale.value)
    return ["bad", "Not answering", `The service has not answered${answeredAt ? ` since ${timeOfDay(answeredAt)}` : ""}. ${old}`];
  if (anyStale.value)
    return [
      "warn",
      "Not up to date",
      "The service is slow, or its database is. Figures that are marked are old, and will come back by themselves.",
    ];
  if (anyOverdue.value || !health.data.value || !webhooks.data.value) return ["plain", "Checking"];
  if (health.data.value.status !== "ok") return ["warn", "Degraded"];
  return troubles(vitals).length > 0 ? ["warn", "Webhook trouble"] : ["good", "Healthy"];
}

export function HealthPill(vitals: Vitals): VNode {
  const [tone, word] = standing(vitals);
  return (
    <a href={href("system")} class="health">
      <span role="status">
        <Pill tone={tone}>{word}</Pill>
      </span>
    </a>
  );
}

export function Banners(vitals: Vitals): VNode {
  const [tone, , text] = standing(vitals);
  const ofWebhooks = troubles(vitals).join(" ");
  return (
    <>
      {text && (
        <p class={`notice banner ${tone}`} role="alert">
          {text}
        </p>
      )}
      {ofWebhooks && (
        <p class="notice warn">
          <span>
            <bdi>{ofWebhooks}</bdi> {route.value.path[0] !== "system" && <a href={href("system")}>See the webhooks</a>}
          </span>
        </p>
      )}
    </>
  );
}
