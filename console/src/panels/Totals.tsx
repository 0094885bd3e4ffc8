// The running totals of one sale, or of everything.

import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { type Live, useLive } from "../api/live";
import { readTotals } from "../api/reads";
import type { Sale, Schemas } from "../api/types";
import { isOver, phaseOf } from "../state/sale";
import { inHolds } from "../state/sku";
import { type Column, TimeChart } from "../ui/charts";
import { Loaded } from "../ui/Loaded";
import { Figures } from "../ui/values";

type Sums = Schemas["Totals"];

const CHARTED_MS = 120_000;
/** A longer gap between two answers is left empty. */
const LONGEST_SAMPLE_MS = 10_000;

export const useTotals = (sale: string | undefined, everyMs?: number): Live<Sums> =>
  useLive([sale], ({ signal }) => readTotals(sale, signal), { everyMs });

interface Props {
  live: Live<Sums>;
  sale?: Sale;
  turnedAway?: number;
  /** Notes on the figures. */
  children?: ComponentChildren;
}

export function Totals({ live, sale, turnedAway = 0, children }: Props): VNode {
  const isRunning = !sale || !isOver(sale);
  return (
    <Loaded live={live}>
      {(sums) => (
        <>
          <Figures
            figures={[
              // An archived sale's stock is not counted.
              !sale?.archived && [isRunning ? "In stock" : "In stock now", sums.stock, "stock"],
              ["Held", inHolds(sums), "held"],
              sums.allocated > 0 && ["Set aside", sums.allocated],
              ["Sold", sums.sold, "sold"],
              isRunning && sums.entries > 0 && ["Waiting", sums.waiting],
              turnedAway > 0 && ["Turned away", turnedAway, "refused"],
              isRunning && ["Orders a second", sums.orders_per_second],
            ]}
          />
          {children}
          {isRunning && !(sale && phaseOf(sale) === "upcoming") && <Charts latest={sums} />}
        </>
      )}
    </Loaded>
  );
}

function Charts({ latest }: { latest: Sums }): VNode {
  const samples = useRef<(Sums & { at: number })[]>([]);
  const to = Date.parse(latest.as_of);
  if (to > (samples.current.at(-1)?.at ?? 0)) {
    samples.current = [...samples.current.filter(({ at }) => at > to - CHARTED_MS), { ...latest, at: to }];
  }
  const columns = (value: (sums: Sums) => number): Column[] =>
    samples.current.map((sample, index, all) => {
      const before = all[index - 1]?.at ?? 0;
      return { from: sample.at - before < LONGEST_SAMPLE_MS ? before : sample.at - 2000, to: sample.at, value: value(sample) };
    });
  const axis = { from: to - CHARTED_MS, to, ends: ["2 minutes ago", "now"] as [string, string] };
  return (
    <div class="pair">
      <TimeChart
        title="Orders a second, while this page is open"
        colour="sold"
        columns={columns((sums) => sums.orders_per_second)}
        {...axis}
      />
      <TimeChart title="Stock left" colour="stock" columns={columns((sums) => sums.stock)} {...axis} />
    </div>
  );
}
