// What can be done to an order once it is paid.

import type { VNode } from "preact";
import { ok, POST } from "../api/client";
import type { Order } from "../api/types";
import { counted, quoted, units } from "../format";
import { keptLines } from "../state/order";
import { NameField, NumberField, ReasonField, Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Lines, linesAsValues } from "../ui/Lines";
import { Mistake } from "../ui/reader";
import { areSame, at, checkUnchanged, named, useWhereUnitsGo } from "./order";

interface Props {
  order: Order;
}

export function Return({ order }: Props): VNode {
  const whereUnitsGo = useWhereUnitsGo(order);
  const kept = keptLines(order);
  const returnedSoFar = order.items.reduce((sum, { returned }) => sum + returned, 0);
  return (
    <Form
      title="Take a return"
      verb="Take the return"
      id={`return:${order.id}`}
      keyed
      initial={kept.length === 1 ? { "back.0": String(kept[0]?.quantity) } : {}}
      warning="Any refund is for your shop to make."
      plan={(read) => {
        const items = kept
          .map(({ sku, quantity }, row) => ({ sku, quantity: read.whole(`back.${row}`, 0, quantity) ?? 0 }))
          .filter(({ quantity }) => quantity > 0);
        if (items.length === 0) throw new Mistake("back.0", "Return at least one unit.");
        const body = { items, restock: !read.isChecked("damaged"), reason: read.text("reason") };
        return {
          what: `Return ${units(items)} of ${named(order)}`,
          // Two people who send this in the same moment both pass the check, but have the same key.
          sharedKey: `console-return-${order.id}-${returnedSoFar}`,
          async send(attempt, isRetry) {
            await checkUnchanged(order, attempt.signal, () => isRetry);
            await ok(POST("/orders/{id}/returns", { ...at(order), body, ...attempt }));
            return `Took back ${units(items)}${body.restock ? "" : ", and wrote that off"}.`;
          },
        };
      }}
    >
      {({ damaged }) => (
        <>
          {kept.map(({ sku, quantity }, row) => (
            <NumberField
              key={sku}
              name={`back.${row}`}
              label={sku}
              placeholder="0"
              hint={`Up to ${counted(quantity, "unit")}.`}
            />
          ))}
          <Tick
            name="damaged"
            label="Write them off"
            hint={damaged ? "They are never put on sale." : `If not: ${whereUnitsGo}`}
          />
          <ReasonField />
        </>
      )}
    </Form>
  );
}

export function Exchange({ order }: Props): VNode {
  const whereUnitsGo = useWhereUnitsGo(order);
  const kept = keptLines(order);
  return (
    <Form
      title="Exchange items"
      verb="Exchange them"
      id={`exchange:${order.id}`}
      keyed
      initial={linesAsValues(kept)}
      plan={(read) => {
        const body = { items: read.someLines(), restock: !read.isChecked("damaged") };
        if (areSame(body.items, kept)) throw new Mistake("items", "The buyer has just these already.");
        return {
          what: `Exchange ${named(order)} for ${units(body.items)}`,
          async send(attempt, isRetry) {
            await checkUnchanged(order, attempt.signal, (now) => isRetry && areSame(keptLines(now), body.items));
            const after = await ok(POST("/orders/{id}/exchange", { ...at(order), body, ...attempt }));
            return `The buyer now has ${units(keptLines(after))}.`;
          },
        };
      }}
    >
      {({ damaged }) => (
        <>
          <Lines
            label="All that the buyer is to have"
            hint="If the new ones cannot all be had, the order stays as it is. Any difference in price is for your shop."
            toOrder
          />
          <Tick
            name="damaged"
            label="Write off what comes back"
            hint={damaged ? "It is never put on sale." : `If not: ${whereUnitsGo}`}
          />
        </>
      )}
    </Form>
  );
}

export const Transfer = ({ order }: Props): VNode => (
  <Form
    title="Give this order to another buyer"
    verb="Transfer it"
    id={`transfer:${order.id}`}
    keyed
    plan={(read) => {
      const buyer = read.required("buyer", read.newName("buyer"));
      if (buyer === order.buyer) throw new Mistake("buyer", "It is theirs already.");
      return {
        what: `Transfer ${named(order)} to ${quoted(buyer)}`,
        async send(attempt, isRetry) {
          await checkUnchanged(order, attempt.signal, (now) => isRetry && now.buyer === buyer);
          await ok(POST("/orders/{id}/exchange", { ...at(order), body: { buyer }, ...attempt }));
          return `The order now belongs to ${quoted(buyer)}.`;
        },
      };
    }}
  >
    <NameField
      name="buyer"
      label="New buyer"
      hint="Your shop's id for them, exactly. It must fit within their limit, if one applies."
    />
  </Form>
);
