// Lists of orders, newest first.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Order } from "../api/types";
import { units } from "../format";
import { Export } from "../forms/export";
import { PlaceOrder } from "../forms/order";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { chosen, Pager, pageOf, SelectFilter } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Link, OrderLink, StatePill, Time, titles } from "../ui/values";

const STATUSES = titles("held", "confirmed", "expired", "cancelled");

export const OrderTable = ({ orders, empty }: { orders: Order[]; empty: string }): VNode => (
  <Table
    rows={orders}
    keyOf={({ id }) => id}
    empty={empty}
    columns={[
      { title: "Order", cell: ({ id }) => <OrderLink id={id} /> },
      {
        title: "Status",
        cell: ({ status, items }) => (
          <>
            <StatePill state={status} />
            {items.some(({ returned }) => returned > 0) && <span class="muted"> with a return</span>}
          </>
        ),
      },
      { title: "Items", cell: ({ items }) => <bdi>{units(items)}</bdi> },
      { title: "Buyer", cell: ({ buyer }) => <Link to="buyers" name={buyer} /> },
      orders.some(({ reference }) => reference) && { title: "Reference", cell: ({ reference }) => <bdi>{reference}</bdi> },
      { title: "Placed", cell: ({ created_at }) => <Time at={created_at} /> },
    ]}
  />
);

type Scope = Partial<Record<"sale" | "sku" | "buyer" | "reference", string>>;

export function Orders({ isPage, ...scope }: Scope & { isPage?: boolean }): VNode {
  const filter = { ...scope, status: chosen("orders", "status", STATUSES) };
  const query = { ...filter, sort: "newest" as const, ...pageOf("orders") };
  const live = useLive(
    [query],
    ({ signal }) => ok(GET("/orders", { params: { query }, signal })) as Promise<{ orders: Order[]; next: string | null }>,
  );
  return (
    <Card
      title={scope.reference ? `Orders with the reference ${scope.reference}` : "Orders"}
      kind={isPage ? "" : undefined}
      actions={
        <>
          <SelectFilter list="orders" name="status" label="Status" all="Any status" options={STATUSES} />
          <FormButton needs="read" form={<Export filter={filter} />}>
            Export
          </FormButton>
          <FormButton needs="shop" form={<PlaceOrder {...scope} />}>
            Place an order
          </FormButton>
        </>
      }
    >
      <Loaded live={live}>
        {({ orders, next }) => (
          <>
            <OrderTable orders={orders} empty={filter.status ? `No order is ${filter.status}.` : "No orders."} />
            <Pager list="orders" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
