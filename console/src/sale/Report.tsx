// What a sale came to.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Schemas } from "../api/types";
import { duration, moment, number } from "../format";
import { Export } from "../forms/export";
import { param, setParams } from "../route";
import { reasons, turnedAway } from "../state/refusals";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Bar, type Column, TimeChart } from "../ui/charts";
import { Pager, pageOf } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { numbers, Table } from "../ui/Table";
import { Figures, Link, Time } from "../ui/values";

type Sums = Schemas["Report"];

const MOST_COLUMNS = 90;
const FEWEST_COLUMNS = 30;
const STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10_800, 21_600, 86_400, 604_800, 2_419_200];

export function Report({ sale }: { sale: string }): VNode {
  const query = { from: param("from"), to: param("to"), ...pageOf("report", 50) };
  const live = useLive(
    [sale, query],
    ({ signal }) => ok(GET("/sales/{sale}/report", { params: { path: { sale }, query }, signal })),
    { everyMs: 10_000 },
  );
  return (
    <Card
      title="Report"
      actions={
        <FormButton needs="read" form={<Export filter={{ sale }} />}>
          Export the orders
        </FormButton>
      }
    >
      <Loaded live={live}>
        {(report) => (
          <>
            <Figures
              figures={[
                ["Orders and holds", report.orders],
                ["Items sold", report.sold],
                ["Turned away", turnedAway(report.refused)],
                ["Holds that ran out", report.lapses],
              ]}
            />
            <p class="hint">
              Items are counted as they were ordered, less returns: a ticket or a bundle is one, whatever it takes. A buyer who
              tries again is turned away again.
            </p>
            <Timeline report={report} />
            <Reasons refused={report.refused} />
            <BySku report={report} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Timeline({ report: { timeline, step_seconds } }: { report: Sums }): VNode {
  const [first, last] = [timeline[0], timeline.at(-1)].map((step) => Date.parse(step?.at ?? ""));
  const whole = param("from") !== undefined && (
    <button
      class="link"
      onClick={() => {
        setParams({ from: undefined, to: undefined }, "push");
      }}
    >
      Show the whole sale
    </button>
  );
  if (!first || !last)
    return (
      <p class="empty">
        {whole ? "Nothing happened in this period." : "Nobody has ordered or been turned away."} {whole}
      </p>
    );
  const seconds = STEPS.find((step) => step >= step_seconds && (last - first) / 1000 / step < MOST_COLUMNS) ?? 31_449_600;
  const size = seconds * 1000;
  const from = first - (first % size);
  const to = Math.max(last - (last % size) + size, from + FEWEST_COLUMNS * size);
  const zoom = (column: Column): void => {
    if (seconds > 1) setParams({ from: new Date(column.from).toISOString(), to: new Date(column.to).toISOString() }, "push");
  };
  const chart = (title: string, colour: string, field: "orders" | "refusals" | "lapses"): VNode | false => {
    const sums = new Map<number, number>();
    for (const step of timeline) {
      const start = Date.parse(step.at) - (Date.parse(step.at) % size);
      sums.set(start, (sums.get(start) ?? 0) + step[field]);
    }
    const columns = [...sums].map(([start, value]) => ({
      from: start,
      to: start + size,
      value,
      note: `${number(value)} from ${moment(start)}`,
    }));
    return (
      (field === "orders" || columns.some(({ value }) => value > 0)) && (
        <TimeChart
          title={title}
          colour={colour}
          columns={columns}
          from={from}
          to={to}
          ends={[moment(from), moment(to)]}
          onChoose={zoom}
        />
      )
    );
  };
  return (
    <>
      <h3>Over time</h3>
      <p class="hint">
        Each column is {duration(seconds)}. {seconds > 1 && "Click one to look closer."} {whole}
      </p>
      {chart("Orders", "sold", "orders")}
      {chart("Turned away", "refused", "refusals")}
      {chart("Holds that ran out", "held", "lapses")}
    </>
  );
}

function Reasons({ refused }: { refused: Record<string, number> }): VNode | null {
  const rows = reasons(refused);
  if (rows.length === 0) return null;
  return (
    <>
      <h3>Why buyers were turned away</h3>
      <Table
        rows={rows}
        keyOf={({ reason }) => reason}
        empty=""
        columns={[
          { title: "Reason", cell: ({ reason }) => reason },
          { title: "Share", cell: ({ tries }) => <Bar parts={{ refused: tries, rest: turnedAway(refused) - tries }} /> },
          numbers("Tries", "tries"),
        ]}
      />
    </>
  );
}

function BySku({ report: { skus, next } }: { report: Sums }): VNode {
  const most = Math.max(1, ...skus.map(({ sold, held }) => sold + held));
  return (
    <>
      <h3>By SKU</h3>
      <Table
        rows={skus}
        keyOf={({ sku }) => sku}
        empty="The sale has no SKUs."
        columns={[
          { title: "SKU", cell: ({ sku }) => <Link to="skus" name={sku} /> },
          { title: "Share", cell: ({ sold, held }) => <Bar parts={{ sold, held, rest: most - sold - held }} /> },
          numbers("Sold", "sold"),
          numbers("Held", "held"),
          numbers("Asked for in vain", "unmet"),
          numbers("Waited for", "waitlisted"),
          { title: "Ran out", cell: ({ sold_out_at }) => sold_out_at && <Time at={sold_out_at} /> },
        ]}
      />
      {skus.length > 0 && (
        <p class="hint">“Ran out” is when a SKU's last unit was taken. It is empty again if units come back.</p>
      )}
      <Pager list="report" next={next} />
    </>
  );
}
