// Placing an order.

import type { VNode } from "preact";
import { ok, POST } from "../api/client";
import type { Order } from "../api/types";
import { moment, quoted, units } from "../format";
import { go, href } from "../route";
import { Field, More, NameField, Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Lines } from "../ui/Lines";

interface Props extends Partial<Record<"sku" | "sale" | "buyer" | "allocation", string>> {
  /** The SKUs to suggest. */
  among?: string[];
}

export const PlaceOrder = ({ sku, sale, buyer, allocation, among }: Props): VNode => (
  <Form
    title="Place an order"
    verb="Place the order"
    id="new-order"
    keyed
    initial={{ "sku.0": sku, buyer, allocation }}
    plan={(read) => {
      const body = {
        items: read.someLines(),
        buyer: read.isChanged("buyer") ? read.newName("buyer") : buyer,
        hold_seconds: read.seconds("hold_seconds"),
        reference: read.text("reference"),
        allocation: read.exact("allocation"),
        presale: read.isChecked("presale"),
      };
      let placed: Order | undefined;
      return {
        what: `Order ${units(body.items)} for ${body.buyer ? quoted(body.buyer) : "no named buyer"}`,
        async send(attempt) {
          placed = await ok(POST("/orders", { body, ...attempt }));
          const lines = units(placed.items);
          return placed.expires_at ? `Held ${lines} until ${moment(placed.expires_at)}.` : `Placed the order for ${lines}.`;
        },
        afterwards() {
          if (placed) go(href("orders", placed.id));
        },
      };
    }}
  >
    <Lines label="Items" inSale={sale} among={among} toOrder />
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
