// The same crowd, sent at a textbook strategy and at the real path.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { GET, ok, POST } from "../api/client";
import { useLive } from "../api/live";
import { may } from "../api/session";
import type { Stampede, Strategy } from "../api/types";
import { number } from "../format";
import type { Tone } from "../state/labels";
import { Card } from "../ui/Card";
import { Bar } from "../ui/charts";
import { NumberField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Figures, Pill } from "../ui/values";

const REAL = "flashstock";
const HOUR_MS = 3_600_000;

interface Run {
  rivals: string[];
  buyers: number;
  outcomes: Stampede[];
}

/** It outlives the page. */
const lastRun = signal<Run | undefined>(undefined);

/** One after the other, so that neither takes the processor from its rival. */
async function stampede(rivals: string[], stock: number, buyers: number, signal: AbortSignal): Promise<string> {
  const outcomes: Stampede[] = [];
  try {
    for (const strategy of rivals) {
      lastRun.value = { rivals, buyers, outcomes: [...outcomes] };
      outcomes.push(await ok(POST("/lab/stampede", { body: { strategy, stock, buyers }, signal })));
    }
  } finally {
    lastRun.value = { rivals: rivals.slice(0, outcomes.length), buyers, outcomes };
  }
  return "Both have had their crowd.";
}

export const StampedePage = (): VNode =>
  may("admin") ? (
    <Lab />
  ) : (
    <Card kind="" title="Stampede">
      <p class="empty">This needs a key with the admin role.</p>
    </Card>
  );

function Lab(): VNode {
  const strategies = useLive([], ({ signal }) => ok(GET("/lab/strategies", { signal })), { everyMs: Infinity });
  const run = lastRun.value;

  return (
    <>
      <Card kind="" title="Stampede">
        <p class="muted">One crowd, sent at a textbook design and then at flashstock. Your SKUs are not touched.</p>
        <Loaded live={strategies}>
          {({ strategies }) => (
            <Form
              verb="Send the stampede"
              id="stampede"
              initial={{ stock: "100", buyers: "300" }}
              plan={(read) => {
                const [rival, stock, buyers] = [
                  read.required("strategy", read.text("strategy")),
                  read.count("stock", 1, 1000),
                  read.count("buyers", 1, 2000),
                ];
                return {
                  what: "Send the stampede",
                  onlyReads: true,
                  timeoutMs: HOUR_MS,
                  send: ({ signal }) => stampede([rival, REAL], stock, buyers, signal),
                };
              }}
            >
              <div class="field">
                <label for="strategy">Design</label>
                <select id="strategy" name="strategy">
                  {strategies
                    .filter(({ kind }) => kind === "stock")
                    .map(({ strategy }) => (
                      <option key={strategy}>{strategy}</option>
                    ))}
                </select>
              </div>
              <NumberField name="stock" label="Units" />
              <NumberField name="buyers" label="Buyers" />
            </Form>
          )}
        </Loaded>
      </Card>
      <div class="pair">
        {run?.rivals.map((name, place) => {
          const [outcome, strategy] = [
            run.outcomes[place],
            strategies.data.value?.strategies.find(({ strategy }) => strategy === name),
          ];
          const [tone, verdict] = outcome
            ? verdictOf(outcome)
            : ["plain" as const, place === run.outcomes.length ? "Running" : "Waiting"];
          return (
            <Card key={name} title={name} badge={<Pill tone={tone}>{verdict}</Pill>}>
              <p class="muted">{strategy?.summary}.</p>
              {outcome && (
                <Outcome
                  outcome={outcome}
                  buyers={run.buyers}
                  strategy={tone === "good" && name !== REAL ? strategy : undefined}
                />
              )}
              {place === run.outcomes.length && <Progress buyers={run.buyers} />}
            </Card>
          );
        })}
      </div>
    </>
  );
}

function verdictOf({ supplied, sold, stock, oversold, undersold }: Stampede): [Tone, string] {
  if (oversold > 0) return ["bad", `Oversold by ${number(oversold)}`];
  if (sold + stock !== supplied)
    return ["bad", `Wrong books: ${number(stock)} in stock, where ${number(supplied - sold)} are left`];
  return undersold > 0 ? ["warn", `Undersold by ${number(undersold)}`] : ["good", "Exact"];
}

/** `strategy` is given if the crowd did not break it. */
const Outcome = ({
  outcome: { supplied, sold, stock, oversold, elapsed_ms },
  buyers,
  strategy,
}: {
  outcome: Stampede;
  buyers: number;
  strategy?: Strategy;
}): VNode => (
  <>
    <Figures
      figures={[
        ["Buyers", buyers],
        ["Supplied", supplied],
        ["Sold", sold],
        ["Stock in its books", stock],
        ["Seconds", elapsed_ms / 1000],
      ]}
    />
    <Bar parts={{ sold: sold - oversold, refused: oversold, stock: supplied - sold }} />
    <p class="legend hint">
      <span class="key sold">Sold</span>
      {oversold > 0 && <span class="key refused">Sold, but never there</span>}
      <span class="key stock">Really left</span>
    </p>
    {strategy && (
      <p class="notice plain">
        <span>
          This crowd did not break it, but nothing failed meanwhile, and a lock needs a fault to break.{" "}
          <code>flashstock lab {strategy.strategy}</code> tries it under: {strategy.faults.join("; ")}.
        </span>
      </p>
    )}
  </>
);

function Progress({ buyers }: { buyers: number }): VNode {
  const live = useLive([], ({ signal }) => ok(GET("/lab/stampede", { signal })), { everyMs: 500, delayMs: 200 });
  const answered = Math.min(live.data.value?.answered ?? 0, buyers);
  return (
    <>
      <p role="status">
        {number(answered)} of {number(buyers)} buyers answered
      </p>
      <Bar parts={{ sold: answered, rest: buyers - answered }} />
    </>
  );
}
