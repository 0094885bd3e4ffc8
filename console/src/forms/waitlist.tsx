// A waitlist's entries and its draw.

import type { VNode } from "preact";
import { ok, PATCH, POST } from "../api/client";
import type { Entry } from "../api/types";
import { quoted, units } from "../format";
import { Field, More, NameField, NumberField, Pick } from "../ui/fields";
import { Form } from "../ui/Form";
import type { Line, Reader } from "../ui/reader";

const readWish = (read: Reader): Line => ({
  sku: read.required("sku", read.exact("sku")),
  quantity: read.count("quantity", 1, 1e6),
});

const WishFields = ({ sale }: { sale: string }): VNode => (
  <>
    <Pick kind="sku" inSale={sale} name="sku" label="SKU" />
    <NumberField name="quantity" label="Units" />
  </>
);

export const AddEntry = ({ sale }: { sale: string }): VNode => (
  <Form
    title="Add a buyer to the waitlist"
    verb="Add the buyer"
    id={`join:${sale}`}
    initial={{ quantity: "1" }}
    plan={(read) => {
      const body = { buyer: read.required("buyer", read.text("buyer")), ...readWish(read), reference: read.text("reference") };
      return {
        what: `Add a buyer to the waitlist of ${sale}`,
        async send({ signal }) {
          const call = POST("/sales/{sale}/entries", { params: { path: { sale } }, body, signal });
          const entry = await ok(call);
          return `${quoted(body.buyer)} ${(await call).response.status === 201 ? "is now" : "was already"} on the list, for ${units([entry])}.`;
        },
      };
    }}
  >
    <NameField name="buyer" label="Buyer" />
    <WishFields sale={sale} />
    <More>
      <NameField name="reference" label="Reference" />
    </More>
  </Form>
);

export const ChangeEntry = ({ entry }: { entry: Entry }): VNode => (
  <Form
    title={`What ${entry.buyer ?? "this entry"} waits for`}
    verb="Save"
    id={`change-entry:${entry.id}`}
    initial={{ sku: entry.sku, quantity: String(entry.quantity) }}
    plan={(read) => {
      const body = readWish(read);
      return {
        what: `Change an entry to ${units([body])}`,
        send: ({ signal }) =>
          ok(PATCH("/entries/{id}", { params: { path: { id: entry.id } }, body, signal })).then(
            () => `${quoted(entry.buyer ?? "")} now waits for ${units([body])}, and keeps their place.`,
          ),
      };
    }}
  >
    <WishFields sale={entry.sale} />
  </Form>
);

export const RemoveEntry = ({ entry }: { entry: Entry }): VNode => (
  <Form
    title={`Take ${entry.buyer ?? "this entry"} off the waitlist`}
    verb="Take them off"
    id={`remove-entry:${entry.id}`}
    warning="They lose their place, and any offer that is open."
    plan={() => ({
      what: `Take an entry off the waitlist of ${entry.sale}`,
      send: ({ signal }) =>
        ok(POST("/entries/{id}/cancel", { params: { path: { id: entry.id } }, body: {}, signal })).then(
          () => `${quoted(entry.buyer ?? "")} is off the list.`,
        ),
    })}
  />
);

export const GiveValue = ({ sale }: { sale: string }): VNode => (
  <Form
    title={`Draw ${sale}`}
    verb="Draw"
    id={`draw:${sale}`}
    warning="The value decides the order, and offers go out at once."
    plan={(read) => {
      const body = { public_value: read.required("public_value", read.text("public_value")) };
      return {
        what: `Draw ${sale}`,
        send: ({ signal }) =>
          ok(POST("/sales/{sale}/draw", { params: { path: { sale } }, body, signal })).then(
            () => `Drawing with ${quoted(body.public_value)}.`,
          ),
      };
    }}
  >
    <Field
      name="public_value"
      label="Public value"
      maxLength={1000}
      hint="The one that you announced, exactly as its source gives it."
    />
  </Form>
);
