// Lists of orders, newest first.

import type { VNode } from "preact";
import { useLive } from "../api/live";
import { readOrders } from "../api/reads";
import type { Order } from "../api/types";
import { units } from "../format";
import { Export } from "../forms/export";
import { PlaceOrder } from "../forms/purchase";
import { titles } from "../state/labels";
import { orderState } from "../state/order";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { chosen, Pager, pageOf, SelectFilter } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { BuyerOf, OrderLink, StatePill, Time } from "../ui/values";
import { OtherSpellings } from "./Spellings";

const STATUSES = { ...titles("held", "expired", "cancelled"), confirmed: "Confirmed or returned" };

export const OrderTable = ({ orders, empty }: { orders: Order[]; empty: string }): VNode => (
  <Table
    rows={orders}
    keyOf={({ id }) => id}
    empty={empty}
    columns={[
      { title: "Order", cell: ({ id }) => <OrderLink id={id} /> },
      { title: "Status", cell: (order) => <StatePill state={orderState(order)} /> },
      { title: "Items", cell: ({ items }) => <bdi>{units(items)}</bdi> },
      { title: "Buyer", cell: (order) => <BuyerOf order={order} /> },
      orders.some(({ reference }) => reference) && {
        title: "Reference",
        cell: ({ reference }) => reference && <bdi>{reference}</bdi>,
      },
      { title: "Placed", cell: ({ created_at }) => <Time at={created_at} /> },
    ]}
  />
);

type Scope = Partial<Record<"sale" | "sku" | "buyer" | "reference", string>>;

export function Orders({ isPage, isPart, ...scope }: Scope & { isPage?: boolean; isPart?: boolean }): VNode {
  const filter = { ...scope, status: chosen("orders", "status", STATUSES) };
  const query = { ...filter, sort: "newest" as const, ...pageOf("orders") };
  const none = scope.sku ? "No order has this SKU as a line of its own." : "No orders.";
  const live = useLive([query], ({ signal }) => readOrders(query, signal));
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
          {!isPart && (
            <FormButton needs="shop" form={<PlaceOrder {...scope} />}>
              Place an order
            </FormButton>
          )}
        </>
      }
    >
      <Loaded live={live}>
        {({ orders, next }) => (
          <>
            <OrderTable orders={orders} empty={filter.status ? `No order here is ${filter.status}.` : none} />
            {scope.reference && <OtherSpellings text={scope.reference} of="references" />}
            <Pager list="orders" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
