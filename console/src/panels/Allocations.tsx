// Lists of allocations.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Allocation } from "../api/types";
import { units } from "../format";
import { Release, SetAside } from "../forms/allocation";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Pager, pageOf } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Link, StatePill } from "../ui/values";

export const AllocationTable = ({ allocations }: { allocations: Allocation[] }): VNode => (
  <Table
    rows={allocations}
    keyOf={({ allocation }) => allocation}
    empty="Nothing is set aside. An allocation keeps units for guests, the press or a partner."
    columns={[
      { title: "For", cell: ({ allocation }) => <Link to="allocations" name={allocation} /> },
      { title: "State", cell: ({ released_at }) => <StatePill state={released_at ? "released" : "open"} /> },
      {
        title: "Left",
        cell: ({ items }) => <bdi>{units(items.map(({ sku, remaining }) => ({ sku, quantity: remaining })))}</bdi>,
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

export function Allocations(scope: { sku?: string; sale?: string }): VNode {
  const query = { ...scope, ...pageOf("allocations") };
  const live = useLive([query], ({ signal }) => ok(GET("/allocations", { params: { query }, signal })));
  return (
    <Card
      title="Allocations"
      actions={
        <FormButton needs="admin" form={<SetAside {...scope} />}>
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
