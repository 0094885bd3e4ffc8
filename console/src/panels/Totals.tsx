// The running totals of one sale, or of everything.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { GET, ok } from "../api/client";
import { type Live, useLive } from "../api/live";
import type { Schemas } from "../api/types";
import { serviceNow } from "../clock";
import { timeOfDay } from "../format";
import { type Column, TimeChart } from "../ui/charts";
import { Loaded } from "../ui/Loaded";
import { Figures } from "../ui/values";

type Sums = Schemas["Totals"];

const CHARTED_MS = 120_000;
/** The service shares an answer that is dear for up to this long. */
const LONGEST_SAMPLE_MS = 16_000;

export const useTotals = (sale: string | undefined, everyMs?: number): Live<Sums> =>
  useLive([sale], ({ signal, recent }) => ok(GET("/totals", { params: { query: { sale, recent } }, signal })), { everyMs });

/** Says so when an answer is older than its poll. */
export const CountedAt = ({ at }: { at: string }): VNode | null =>
  serviceNow() - Date.parse(at) > 8000 ? <p class="hint">Counted at {timeOfDay(at)}</p> : null;

export function Totals({ live }: { live: Live<Sums> }): VNode {
  const samples = useRef<(Sums & { at: number })[]>([]);
  const latest = live.data.value;
  const to = Date.parse(latest?.as_of ?? "");
  if (latest && to > (samples.current.at(-1)?.at ?? 0)) {
    samples.current = [...samples.current.filter(({ at }) => at > to - CHARTED_MS), { ...latest, at: to }];
  }
  const columns = (value: (sums: Sums) => number): Column[] =>
    samples.current.map((sample, index, all) => {
      const before = all[index - 1]?.at ?? 0;
      return { from: sample.at - before < LONGEST_SAMPLE_MS ? before : sample.at - 2000, to: sample.at, value: value(sample) };
    });
  const axis = { from: to - CHARTED_MS, to, ends: ["2 minutes ago", "now"] as [string, string] };
  return (
    <Loaded live={live}>
      {({ stock, held, sold, orders_per_second, entries, waiting, as_of }) => (
        <>
          <Figures
            figures={[
              ["In stock", stock, "stock"],
              ["Held", held, "held"],
              ["Sold", sold, "sold"],
              entries > 0 && ["Waiting", waiting],
              ["Orders a second", orders_per_second],
            ]}
          />
          <CountedAt at={as_of} />
          <div class="pair">
            <TimeChart title="Orders a second" colour="sold" columns={columns((sums) => sums.orders_per_second)} {...axis} />
            <TimeChart title="Stock left" colour="stock" columns={columns((sums) => sums.stock)} {...axis} />
          </div>
        </>
      )}
    </Loaded>
  );
}
