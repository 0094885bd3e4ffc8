import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { Release } from "../forms/allocation";
import { PlaceOrder } from "../forms/order";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Subject } from "../ui/Loaded";
import { numbers, Table } from "../ui/Table";
import { Facts, Link, StatePill, Time } from "../ui/values";

export function AllocationPage({ name }: { name: string }): VNode {
  const live = useLive([name], ({ signal }) =>
    ok(GET("/allocations/{allocation}", { params: { path: { allocation: name } }, signal })),
  );
  return (
    <Subject kind="Allocation" name={name} live={live}>
      {({ items, created_at, released_at }) => (
        <Card
          kind="Allocation"
          title={name}
          badge={<StatePill state={released_at ? "released" : "open"} />}
          actions={
            !released_at && (
              <>
                <FormButton needs="shop" tone="primary" form={<PlaceOrder allocation={name} sku={items[0]?.sku} />}>
                  Place an order
                </FormButton>
                <FormButton needs="admin" tone="danger" form={<Release allocation={name} />}>
                  Release
                </FormButton>
              </>
            )
          }
        >
          <Facts facts={[["Made", <Time at={created_at} />], released_at !== null && ["Released", <Time at={released_at} />]]} />
          <Table
            rows={items}
            keyOf={({ sku }) => sku}
            empty=""
            columns={[
              { title: "SKU", cell: ({ sku }) => <Link to="skus" name={sku} /> },
              numbers("Set aside", "quantity"),
              numbers("Left", "remaining"),
            ]}
          />
        </Card>
      )}
    </Subject>
  );
}
