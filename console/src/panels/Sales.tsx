// The list of sales.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Sale } from "../api/types";
import { serviceNow } from "../clock";
import { fromNow, moment, number } from "../format";
import { NewSale } from "../forms/sale";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Bar } from "../ui/charts";
import { chosen, Pager, pageOf, SelectFilter } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { hasPassed, Link, StatePill, stateOf, titles } from "../ui/values";
import { CountedAt, useTotals } from "./Totals";

const SHOWN = titles("ended", "archived");

export function Sales(): VNode {
  const shown = chosen("sales", "show", SHOWN);
  const query = { ...(shown === "archived" ? { archived: true } : { ended: shown === "ended" }), ...pageOf("sales", 8) };
  const live = useLive([query], ({ signal }) => ok(GET("/sales", { params: { query }, signal })));
  return (
    <Card
      title="Sales"
      actions={
        <>
          <SelectFilter list="sales" name="show" label="Which sales" all="Current" options={SHOWN} />
          <FormButton needs="admin" tone="primary" form={<NewSale />}>
            New sale
          </FormButton>
        </>
      }
    >
      <Loaded live={live}>
        {({ sales, next }) => (
          <>
            <Table
              rows={sales}
              keyOf={({ sale }) => sale}
              empty={
                shown
                  ? `No sale is ${shown}.`
                  : "No sale is open or upcoming. A sale gives a group of SKUs its times, its limits and a waitlist."
              }
              columns={[
                { title: "Sale", cell: ({ sale }) => <Link to="sales" name={sale} /> },
                { title: "State", cell: (sale) => <StatePill state={stateOf(sale)} /> },
                { title: "When", cell: (sale) => <When sale={sale} /> },
                { title: "Units", cell: ({ sale }) => <Progress sale={sale} /> },
              ]}
            />
            <Pager list="sales" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function When({ sale: { starts_at, ends_at } }: { sale: Sale }): VNode {
  const [verb, time] =
    starts_at && !hasPassed(starts_at) ? ["Opens", starts_at] : [hasPassed(ends_at) ? "Ended" : "Ends", ends_at];
  if (!time) return <span class="muted">No end set</span>;
  return (
    <time dateTime={time} title={moment(time)}>
      {verb} {fromNow(time, serviceNow())}
    </time>
  );
}

function Progress({ sale }: { sale: string }): VNode {
  return (
    <Loaded live={useTotals(sale, 5000)}>
      {({ stock, held, sold, supplied, as_of }) => (
        <div class="progress">
          <span>
            {number(sold)} of {number(supplied)} sold
          </span>
          <Bar parts={{ sold, held, stock }} />
          <CountedAt at={as_of} />
        </div>
      )}
    </Loaded>
  );
}
