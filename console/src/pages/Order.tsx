import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { readOrder } from "../api/reads";
import type { Order } from "../api/types";
import { Amend, Cancel, Confirm, Extend } from "../forms/hold";
import { Exchange, Return, Transfer } from "../forms/paid";
import { Events } from "../panels/Events";
import { keptLines, orderState } from "../state/order";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Pager, pageOf } from "../ui/lists";
import { Loaded, Subject } from "../ui/Loaded";
import { numbers, Table } from "../ui/Table";
import { BuyerOf, Due, Facts, Link, StatePill, Time } from "../ui/values";

export function OrderPage({ id }: { id: string }): VNode {
  const live = useLive([id], ({ signal }) => readOrder(id, signal), { everyMs: 2000 });
  return (
    <Subject kind="Order" name={id} live={live}>
      {(order) => (
        <>
          <Card kind="Order" title={id} badge={<StatePill state={orderState(order)} />} actions={<Actions order={order} />}>
            <Facts
              facts={[
                ["Buyer", <BuyerOf order={order} />],
                order.reference !== null && ["Reference", <bdi>{order.reference}</bdi>],
                ["Placed", <Time at={order.created_at} />],
                order.confirmed_at !== null && ["Confirmed", <Time at={order.confirmed_at} />],
                order.expires_at !== null && [order.status === "held" ? "Held until" : "Ran out", <Due at={order.expires_at} />],
                order.allocation !== null && ["Allocation", <Link to="allocations" name={order.allocation} />],
                (order.presale || !!order.entry_id) && ["Came through", order.presale ? "The presale" : "The waitlist"],
              ]}
            />
          </Card>
          <div class="split">
            <Card title="Items">
              <Table
                rows={order.items}
                keyOf={({ sku }) => sku}
                empty=""
                columns={[
                  { title: "SKU", cell: ({ sku }) => <Link to="skus" name={sku} /> },
                  numbers("Units", "quantity"),
                  order.items.some(({ returned }) => returned > 0) && numbers("Returned", "returned"),
                ]}
              />
            </Card>
            <Timeline id={id} status={order.status} />
          </div>
        </>
      )}
    </Subject>
  );
}

function Actions({ order }: { order: Order }): VNode {
  const { status } = order;
  const isOpen = status === "held" || status === "expired";
  return (
    <>
      {isOpen && (
        <FormButton key="confirm" needs="shop" tone="primary" form={<Confirm order={order} />}>
          {status === "held" ? "Confirm" : "Confirm late"}
        </FormButton>
      )}
      {status === "held" && (
        <FormButton key="extend" needs="shop" form={<Extend order={order} />}>
          Give more time
        </FormButton>
      )}
      {status === "held" && (
        <FormButton key="amend" needs="shop" form={<Amend order={order} />}>
          Change items
        </FormButton>
      )}
      {isOpen && (
        <FormButton key="cancel" needs="shop" tone="danger" form={<Cancel order={order} />}>
          Cancel
        </FormButton>
      )}
      {status === "confirmed" && keptLines(order).length > 0 && (
        <>
          <FormButton needs="shop" form={<Return order={order} />}>
            Take a return
          </FormButton>
          <FormButton needs="shop" form={<Exchange order={order} />}>
            Exchange
          </FormButton>
          <FormButton needs="shop" form={<Transfer order={order} />}>
            Transfer
          </FormButton>
        </>
      )}
    </>
  );
}

function Timeline({ id, status }: { id: string; status: string }): VNode {
  const query = pageOf("timeline", 50);
  const live = useLive([id, status, query], ({ signal }) =>
    ok(GET("/orders/{id}/events", { params: { path: { id }, query }, signal })),
  );
  return (
    <Card title="Timeline">
      <Loaded live={live}>
        {({ events, next }) => (
          <>
            <Events events={events} ofOrder />
            <Pager list="timeline" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
