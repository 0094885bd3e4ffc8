// Placing an order, and all that can be done to one.

import type { VNode } from "preact";
import { GET, ok, POST, refusal } from "../api/client";
import type { Order } from "../api/types";
import { counted, moment, units } from "../format";
import { go, href } from "../route";
import { Field, Lines, linesAsValues, More, NameField, NumberField, ReasonField, Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { type Line, Mistake } from "../ui/reader";

interface Props {
  order: Order;
}

const at = ({ id }: Order): { params: { path: { id: string } } } => ({ params: { path: { id } } });
const named = ({ id }: Order): string => `order ${id}`;

const listed = (lines: Line[]): string =>
  lines
    .map(({ sku, quantity }) => `${quantity} ${sku}`)
    .sort()
    .join("\n");

export const PlaceOrder = ({
  sku,
  sale,
  buyer,
  allocation,
}: Partial<Record<"sku" | "sale" | "buyer" | "allocation", string>>): VNode => (
  <Form
    title="Place an order"
    verb="Place the order"
    id="new-order"
    keyed
    initial={{ "sku.0": sku, buyer, allocation }}
    plan={(read) => {
      const body = {
        items: read.someLines(),
        buyer: read.isChanged("buyer") ? read.text("buyer") : buyer,
        hold_seconds: read.seconds("hold_seconds"),
        reference: read.text("reference"),
        allocation: read.exact("allocation"),
        presale: read.isChecked("presale"),
      };
      let placed: Order | undefined;
      return {
        what: `Order ${units(body.items)} for ${body.buyer ?? "no named buyer"}`,
        async send(attempt) {
          placed = await ok(POST("/orders", { body, ...attempt }));
          return `Placed the order for ${units(placed.items)}.`;
        },
        afterwards() {
          if (placed) go(href("orders", placed.id));
        },
      };
    }}
  >
    <Lines label="Items" inSale={sale} />
    <NameField name="buyer" label="Buyer" hint="Your shop's id for them." />
    <Field
      name="hold_seconds"
      label="Minutes to hold it"
      inputMode="decimal"
      hint="If this is empty it is confirmed at once, and only a return undoes that."
    />
    <More open={allocation !== undefined}>
      <NameField name="reference" label="Reference" />
      <NameField
        name="allocation"
        label="Take it from this allocation"
        hint="No opening time, pause or limit applies to what it holds."
      />
      <Tick name="presale" label="This buyer may use the presale" />
    </More>
  </Form>
);

export const Confirm = ({ order }: Props): VNode => (
  <Form
    title="Confirm this order"
    verb="Confirm the order"
    id={`confirm:${order.id}`}
    warning="Afterwards, only a return gives its units back."
    plan={() => ({
      what: `Confirm ${named(order)}`,
      send: ({ signal }) =>
        ok(POST("/orders/{id}/confirm", { ...at(order), body: { reacquire: order.status === "expired" }, signal })).then(
          () => "The order is confirmed.",
        ),
    })}
  >
    <p>
      {order.status === "expired" && "Its hold has run out, so it takes the units again if the stock and the limits allow. "}
      No payment is taken: that is for your shop.
    </p>
  </Form>
);

export const Cancel = ({ order }: Props): VNode => (
  <Form
    title="Cancel this order"
    verb="Cancel the order"
    id={`cancel:${order.id}`}
    warning={
      order.status === "held" ? "Its units go back at once, and others may buy them." : "A late payment can no longer revive it."
    }
    plan={() => ({
      what: `Cancel ${named(order)}`,
      send: ({ signal }) =>
        ok(POST("/orders/{id}/cancel", { ...at(order), body: { final: true }, signal })).then(() => "The order is cancelled."),
    })}
  />
);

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
      hint="A hold is never shortened, and lasts at most a day in all."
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
          // An amendment replaces every line, so it would undo one that came meanwhile.
          const { items } = await ok(GET("/orders/{id}", { ...at(order), signal: attempt.signal }));
          if (![order.items, body.items].some((known) => listed(known) === listed(items))) {
            throw refusal(`The order has changed to ${units(items)} since you opened this. Close it, and start again.`);
          }
          return `It now holds ${units((await ok(POST("/orders/{id}/amend", { ...at(order), body, ...attempt }))).items)}.`;
        },
      };
    }}
  >
    <Lines label="Items" hint="If the new ones cannot all be had, the hold stays as it is." />
  </Form>
);

export function Return({ order }: Props): VNode {
  const left = order.items
    .map(({ sku, quantity, returned }) => ({ sku, quantity: quantity - returned }))
    .filter(({ quantity }) => quantity > 0);
  const initial = Object.fromEntries(left.map(({ quantity }, row) => [`back.${row}`, String(quantity)]));
  return (
    <Form
      title="Take a return"
      verb="Take the return"
      id={`return:${order.id}`}
      keyed
      initial={initial}
      warning="Any refund is for your shop to make."
      plan={(read) => {
        const items = left
          .map(({ sku, quantity }, row) => ({ sku, quantity: read.whole(`back.${row}`, 0, quantity) ?? 0 }))
          .filter(({ quantity }) => quantity > 0);
        if (items.length === 0) throw new Mistake("back.0", "Return at least one unit.");
        const body = { items, restock: !read.isChecked("damaged"), reason: read.text("reason") };
        return {
          what: `Return ${units(items)} of ${named(order)}`,
          send: (attempt) =>
            ok(POST("/orders/{id}/returns", { ...at(order), body, ...attempt })).then(
              () => `Took back ${units(items)}${body.restock ? "" : ", and wrote that off"}.`,
            ),
        };
      }}
    >
      {left.map(({ sku, quantity }, row) => (
        <NumberField key={sku} name={`back.${row}`} label={sku} hint={`Up to ${counted(quantity, "unit")}.`} />
      ))}
      <Tick name="damaged" label="Write them off" hint="They are never put on sale." />
      <ReasonField />
    </Form>
  );
}
