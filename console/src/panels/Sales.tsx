// The list of sales.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { useShelf } from "../api/reads";
import type { Sale } from "../api/types";
import { serviceNow } from "../clock";
import { fromNow, moment, number } from "../format";
import { NewSale } from "../forms/sale";
import { titles } from "../state/labels";
import { isOver, mainMilestone, saleState } from "../state/sale";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Bar } from "../ui/charts";
import { chosen, Pager, pageOf, SelectFilter } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Link, StatePill } from "../ui/values";
import { useTotals } from "./Totals";

const SHOWN = { ended: "Ended or cancelled", ...titles("archived") };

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
                  ? "No sale is listed here."
                  : "There is no current sale. A sale gives a group of SKUs its times, its limits and a waitlist."
              }
              columns={[
                { title: "Sale", cell: ({ sale }) => <Link to="sales" name={sale} /> },
                { title: "State", cell: (sale) => <SaleBadge sale={sale} /> },
                { title: "When", cell: (sale) => <When sale={sale} /> },
                { title: "Units", cell: (sale) => <Progress sale={sale} /> },
              ]}
            />
            <Pager list="sales" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

/** It shows nothing that it does not know yet. */
export function SaleBadge({ sale }: { sale: Sale }): VNode | null {
  const shelf = useShelf(sale, 10_000);
  const state = saleState(sale, shelf.isStale.value ? undefined : shelf.data.value);
  return state ? <StatePill state={state} /> : null;
}

function When({ sale }: { sale: Sale }): VNode | null {
  const milestone = mainMilestone(sale);
  if (!milestone) return isOver(sale) ? null : <span class="muted">No end set</span>;
  return (
    <time dateTime={milestone.at} title={moment(milestone.at)}>
      {milestone.title} {fromNow(milestone.at, serviceNow())}
    </time>
  );
}

function Progress({ sale }: { sale: Sale }): VNode {
  return (
    <Loaded live={useTotals(sale.sale, 5000)}>
      {({ stock, held, sold }) => (
        <div class="progress">
          <span>
            {number(sold)} sold{!isOver(sale) && `, ${number(stock)} in stock`}
          </span>
          {!isOver(sale) && <Bar parts={{ sold, held, stock }} />}
        </div>
      )}
    </Loaded>
  );
}
