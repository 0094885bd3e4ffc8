// Lists of allocations.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { readSku } from "../api/reads";
import type { Allocation } from "../api/types";
import { counted, units } from "../format";
import { Release, SetAside } from "../forms/allocation";
import { allocationState, withoutParts } from "../state/allocation";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Pager, pageOf } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Due, Link, StatePill } from "../ui/values";

const MOST_NAMED = 6;

const waveOf = ({ release_at, released_at }: Allocation): string | null => (released_at ? null : release_at);

export const AllocationTable = ({ allocations }: { allocations: Allocation[] }): VNode => (
  <Table
    rows={allocations}
    keyOf={({ allocation }) => allocation}
    empty="Nothing is set aside. An allocation keeps units for guests, the press, a partner or a later wave."
    columns={[
      { title: "For", cell: ({ allocation }) => <Link to="allocations" name={allocation} /> },
      { title: "State", cell: (allocation) => <StatePill state={allocationState(allocation)} /> },
      { title: "Units", cell: (allocation) => <Units allocation={allocation} /> },
      allocations.some(waveOf) && {
        title: "To be released",
        cell(allocation) {
          const at = waveOf(allocation);
          return at && <Due at={at} />;
        },
      },
      {
        title: "Actions",
        kind: "buttons",
        cell: ({ allocation, released_at }) =>
          !released_at && (
            <FormButton needs="admin" label={`Release ${allocation}`} form={<Release allocation={allocation} />}>
              Release
            </FormButton>
          ),
      },
    ]}
  />
);

/** What is left, or what was released. */
function Units({ allocation: { items, released_at, released_items = [] } }: { allocation: Allocation }): VNode | null {
  const left = items.map(({ sku, remaining }) => ({ sku, quantity: remaining })).filter(({ quantity }) => quantity > 0);
  const lines = released_at ? released_items : left;
  // Only their SKUs tell which are the parts of others.
  const asked = lines.length > 1 && lines.length <= MOST_NAMED ? lines.map(({ sku }) => sku) : [];
  const skus = useLive(asked, ({ signal }) => Promise.all(asked.map((sku) => readSku(sku, signal))), { everyMs: Infinity });
  if (!skus.data.value) return null;
  const some =
    lines.length > MOST_NAMED ? `Some of ${counted(lines.length, "SKU")}` : units(withoutParts(lines, skus.data.value));
  return <bdi>{`${some || "None"} ${released_at ? "released" : "left"}`}</bdi>;
}

export function Allocations({ sku, sale }: { sku?: string; sale?: string }): VNode {
  const query = { sku_or_parts: sku, sale, ...pageOf("allocations") };
  const live = useLive([query], ({ signal }) => ok(GET("/allocations", { params: { query }, signal })));
  return (
    <Card
      title="Allocations"
      actions={
        <FormButton needs="admin" form={<SetAside sku={sku} sale={sale} />}>
          Set units aside
        </FormButton>
      }
    >
      <Loaded live={live}>
        {({ allocations, next }) => (
          <>
            <AllocationTable allocations={allocations} />
            <Pager list="allocations" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
