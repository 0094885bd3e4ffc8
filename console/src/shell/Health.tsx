// "Healthy" is said only while the service says so and every figure on the page is fresh.

import type { VNode } from "preact";
import { anyOverdue, anyStale, type Live } from "../api/live";
import type { Schemas } from "../api/types";
import { timeOfDay } from "../format";
import { href } from "../route";
import { Pill, type Tone } from "../ui/values";

interface Props {
  health: Live<Schemas["Readiness"]>;
}

/** A tone, a word, and a sentence if it deserves a banner. */
function standing({ health }: Props): [Tone, string, string?] {
  const [failure, answeredAt] = [health.failure.value, health.answeredAt.value];
  const old = "The figures here are not up to date. They will come back by themselves.";
  if (failure?.problem) return ["bad", "Down", `The service cannot take orders: ${failure.message}. ${old}`];
  if (health.isStale.value)
    return ["bad", "Not answering", `The service has not answered${answeredAt ? ` since ${timeOfDay(answeredAt)}` : ""}. ${old}`];
  if (anyStale.value)
    return [
      "warn",
      "Not up to date",
      "The service is slow, or its database is. Figures that are marked are old, and will come back by themselves.",
    ];
  if (anyOverdue.value || !health.data.value) return ["plain", "Checking"];
  return health.data.value.status === "ok" ? ["good", "Healthy"] : ["warn", "Degraded"];
}

export function HealthPill(props: Props): VNode {
  const [tone, word] = standing(props);
  return (
    <a href={href("system")} class="health">
      <span role="status">
        <Pill tone={tone}>{word}</Pill>
      </span>
    </a>
  );
}

export function Banner(props: Props): VNode | null {
  const [tone, , text] = standing(props);
  return text ? (
    <p class={`notice banner ${tone}`} role="alert">
      {text}
    </p>
  ) : null;
}
