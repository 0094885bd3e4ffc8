// A waitlist's entries and its draw.

import type { VNode } from "preact";
import { ok, PATCH, POST } from "../api/client";
import type { Entry, Sale } from "../api/types";
import { choices, quoted } from "../format";
import { offersInWords } from "../state/draw";
import { Field, More, NameField, NumberField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Lines, linesAsValues } from "../ui/Lines";

const MOST_CHOICES = 8;
const HIGHEST_WEIGHT = 100;

const whose = ({ buyer }: Entry): string => quoted(buyer ?? "");

const ChoiceFields = ({ sale }: { sale: string }): VNode => (
  <Lines
    label="What they want"
    hint="With several choices, best first, they are offered the first that can be had."
    adds="Add another choice"
    most={MOST_CHOICES}
    inSale={sale}
    toOrder
  />
);

export const AddEntry = ({ sale }: { sale: string }): VNode => (
  <Form
    title="Add a buyer to the waitlist"
    verb="Add the buyer"
    id={`join:${sale}`}
    plan={(read) => {
      const body = {
        buyer: read.required("buyer", read.newName("buyer")),
        choices: read.someLines(),
        weight: read.whole("weight", 1, HIGHEST_WEIGHT),
        reference: read.text("reference"),
      };
      return {
        what: `Add a buyer to the waitlist of ${sale}`,
        async send({ signal }) {
          const call = POST("/sales/{sale}/entries", { params: { path: { sale } }, body, signal });
          const entry = await ok(call);
          const isNew = (await call).response.status === 201;
          return `${whose(entry)} ${isNew ? "is now" : "was already"} on the list, for ${choices(entry.choices)}.`;
        },
      };
    }}
  >
    <NameField name="buyer" label="Buyer" />
    <ChoiceFields sale={sale} />
    <More>
      <NumberField
        name="weight"
        label="Chances in the draw"
        placeholder="1"
        hint="Up to 100. It counts only if they join before the opening, and cannot be changed."
      />
      <NameField name="reference" label="Reference" />
    </More>
  </Form>
);

export const ChangeEntry = ({ entry }: { entry: Entry }): VNode => (
  <Form
    title={`What ${entry.buyer ?? "this entry"} waits for`}
    verb="Save"
    id={`change-entry:${entry.id}`}
    initial={linesAsValues(entry.choices)}
    plan={(read) => {
      const body = { choices: read.someLines() };
      return {
        what: `Change an entry to ${choices(body.choices)}`,
        send: ({ signal }) =>
          ok(PATCH("/entries/{id}", { params: { path: { id: entry.id } }, body, signal })).then(
            () => `${whose(entry)} now wants ${choices(body.choices)}, and keeps their place.`,
          ),
      };
    }}
  >
    <ChoiceFields sale={entry.sale} />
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
          () => `${whose(entry)} is off the list.`,
        ),
    })}
  />
);

export const GiveValue = ({ sale }: { sale: Sale }): VNode => (
  <Form
    title={`Draw ${sale.sale}`}
    verb="Draw"
    id={`draw:${sale.sale}`}
    warning={`The value decides the order. ${offersInWords(sale)}`}
    plan={(read) => {
      const body = { public_value: read.required("public_value", read.text("public_value")) };
      return {
        what: `Draw ${sale.sale}`,
        send: ({ signal }) =>
          ok(POST("/sales/{sale}/draw", { params: { path: { sale: sale.sale } }, body, signal })).then(
            () => `The draw has its value, ${quoted(body.public_value)}.`,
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
