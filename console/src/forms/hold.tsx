// What can be done to an order before it is paid.

import type { VNode } from "preact";
import { ok, POST } from "../api/client";
import type { Order } from "../api/types";
import { moment, units } from "../format";
import { keptLines } from "../state/order";
import { Field } from "../ui/fields";
import { Form } from "../ui/Form";
import { Lines, linesAsValues } from "../ui/Lines";
import { areSame, at, checkUnchanged, named, useWhereUnitsGo } from "./order";

interface Props {
  order: Order;
}

export const Confirm = ({ order }: Props): VNode => (
  <Form
    title="Confirm this order"
    verb="Confirm the order"
    id={`confirm:${order.id}`}
    warning="Afterwards, only a return gives its units back."
    plan={() => {
      const body = { reacquire: order.status === "expired", items: keptLines(order) };
      return {
        what: `Confirm ${named(order)}`,
        send: ({ signal }) =>
          ok(POST("/orders/{id}/confirm", { ...at(order), body, signal })).then(() => "The order is confirmed."),
      };
    }}
  >
    <p>
      It is for <bdi>{units(order.items)}</bdi>.{" "}
      {order.status === "expired" && "Its hold has run out, so it takes the units again if the stock and the rules allow. "}
      No payment is taken: that is for your shop.
    </p>
  </Form>
);

export function Cancel({ order }: Props): VNode {
  const whereUnitsGo = useWhereUnitsGo(order);
  const offer = order.entry_id ? " The buyer loses this offer from the waitlist." : "";
  return (
    <Form
      title="Cancel this order"
      verb="Cancel the order"
      id={`cancel:${order.id}`}
      warning={order.status === "held" ? whereUnitsGo + offer : "A late payment can no longer revive it."}
      plan={() => ({
        what: `Cancel ${named(order)}`,
        send: ({ signal }) =>
          ok(POST("/orders/{id}/cancel", { ...at(order), body: { final: true }, signal })).then(() => "The order is cancelled."),
      })}
    />
  );
}

export const Extend = ({ order }: Props): VNode => (
  <Form
    title="Give more time"
    verb="Extend the hold"
    id={`extend:${order.id}`}
    plan={(read) => {
      const body = { hold_seconds: read.required("hold_seconds", read.seconds("hold_seconds")) };
      return {
        what: `Extend ${named(order)}`,
        send: ({ signal }) =>
          ok(POST("/orders/{id}/extend", { ...at(order), body, signal })).then(
            ({ expires_at }) =>
              `${expires_at === order.expires_at ? "It was already" : "It is now"} held until ${moment(expires_at ?? 0)}.`,
          ),
      };
    }}
  >
    <Field
      name="hold_seconds"
      label="Minutes from now"
      inputMode="decimal"
      fallback="30"
      hint="A hold is never shortened, and lasts at most a day in all. Afterwards, a buyer with a pass can no longer change or cancel it."
    />
  </Form>
);

export const Amend = ({ order }: Props): VNode => (
  <Form
    title="Change the items"
    verb="Change the items"
    id={`amend:${order.id}`}
    keyed
    initial={linesAsValues(order.items)}
    plan={(read) => {
      const body = { items: read.someLines() };
      return {
        what: `Change ${named(order)} to ${units(body.items)}`,
        async send(attempt) {
          await checkUnchanged(order, attempt.signal, (now) => areSame(now.items, body.items));
          return `It now holds ${units((await ok(POST("/orders/{id}/amend", { ...at(order), body, ...attempt }))).items)}.`;
        },
      };
    }}
  >
    <Lines label="Items" hint="If the new ones cannot all be had, the hold stays as it is." toOrder />
  </Form>
);
