// Making a sale and changing its rules.

import type { VNode } from "preact";
import type { Action, Attempt } from "../api/actions";
import { GET, ok, PATCH, POST } from "../api/client";
import type { Sale, Schemas } from "../api/types";
import { serviceNow } from "../clock";
import { localInput, quoted } from "../format";
import { go, href } from "../route";
import { Field, More, NameField, NumberField, Tick, TimeField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Mistake, MOST_UNITS, type Reader, type Values } from "../ui/reader";

type Rules = Required<Omit<Schemas["NewSale"], "sale" | "paused">>;

const patch = (sale: string, body: Schemas["SalePatch"], { signal }: Attempt): Promise<Sale> =>
  ok(PATCH("/sales/{sale}", { params: { path: { sale } }, body, signal }));

/** States the result and does not toggle, so a repeat changes nothing. */
export const setOnSale = (sale: string, body: Schemas["SalePatch"], verb: string, done: string): Action => ({
  id: `sale:${sale}:${Object.keys(body).join()}`,
  what: `${verb} ${sale}`,
  send: (attempt) => patch(sale, body, attempt).then(() => `${quoted(sale)} ${done}.`),
});

const RuleFields = ({ values, unfolded }: { values: Values; unfolded?: boolean }): VNode => (
  <>
    <TimeField name="starts_at" label="Opens" hint="If this is empty, its SKUs are on sale at once." />
    <TimeField name="ends_at" label="Ends" hint="If this is empty, it runs until you end it." />
    <NumberField
      name="per_buyer_limit"
      label="Limit per buyer"
      placeholder="No limit"
      hint="Units over all of the sale's SKUs and orders."
    />
    <Tick
      name="waitlist"
      label="Use a waitlist"
      hint="Those who join before it opens are drawn by lot. The rest follow as they come."
    />
    {values.waitlist && (
      <div class="fields inset">
        <Field
          name="offer_seconds"
          label="Minutes to pay"
          inputMode="decimal"
          fallback="10"
          hint="Then the units go to the next on the list."
        />
        <NumberField name="max_offers" label="Offers open at once" placeholder="No limit" hint="Paces your checkout." />
        <Tick
          name="wait_for_value"
          label="Draw with a public value"
          hint="Nobody is served until you give a value that no one could foresee, such as a lottery's numbers."
        />
      </div>
    )}
    <More title="Presale, limit per order and passes" open={unfolded}>
      <TimeField name="presale_starts_at" label="Presale starts" hint="For the buyers whom your shop lets in early." />
      <NumberField name="per_order_limit" label="Limit per order" placeholder="No limit" />
      <Field
        name="hold_seconds"
        label="Minutes held by a pass"
        inputMode="decimal"
        placeholder="No passes"
        hint="With this and a limit per buyer, buyers can hold units from your page, using a pass that your shop signs."
      />
    </More>
  </>
);

function readRules(read: Reader): Rules {
  const starts = read.comingTime("starts_at", "the sale opens at once");
  const ends = read.comingTime("ends_at", "the sale ends at once");
  const presale = read.comingTime("presale_starts_at", "the presale opens at once");
  if (starts && ends && ends <= starts && (read.isChanged("starts_at") || read.isChanged("ends_at"))) {
    throw new Mistake("ends_at", "It must end after it opens.");
  }
  if (presale && starts && starts <= presale && read.isChanged("starts_at")) {
    throw new Mistake("starts_at", "It must open after its presale starts.");
  }
  if (presale && read.isChanged("presale_starts_at") && !(starts && presale < starts)) {
    throw new Mistake("presale_starts_at", "A presale must start before the sale opens.");
  }
  const hasList = read.isChecked("waitlist");
  if (!starts && (read.isChanged("starts_at") || (hasList && read.isChanged("waitlist")))) {
    const draw = hasList ? " Unless it is paused, its waitlist is drawn now." : "";
    read.queries.push(new Mistake("starts_at", `With no time here, the sale is open at once.${draw}`));
  }
  return {
    starts_at: starts ?? null,
    ends_at: ends ?? null,
    presale_starts_at: presale ?? null,
    per_buyer_limit: read.whole("per_buyer_limit", 1, MOST_UNITS) ?? null,
    per_order_limit: read.whole("per_order_limit", 1, MOST_UNITS) ?? null,
    hold_seconds: read.seconds("hold_seconds") ?? null,
    waitlist: hasList
      ? {
          offer_seconds: read.required("offer_seconds", read.seconds("offer_seconds")),
          max_offers: read.whole("max_offers", 1, MOST_UNITS) ?? null,
          wait_for_value: read.isChecked("wait_for_value"),
        }
      : null,
  };
}

export const NewSale = (): VNode => (
  <Form
    title="New sale"
    verb="Create the sale"
    id="new-sale"
    plan={(read) => {
      const sale = read.required("name", read.text("name"));
      const body = { sale, ...readRules(read), paused: read.isChecked("paused") };
      return {
        id: `new-sale:${sale}`,
        what: `Create the sale ${sale}`,
        send: ({ signal }) => ok(POST("/sales", { body, signal })).then(() => `Created ${quoted(sale)}. Now give it SKUs.`),
        afterwards: () => {
          go(href("sales", sale));
        },
      };
    }}
  >
    {(values) => (
      <>
        <NameField name="name" label="Name" hint="Your shop knows the sale by this. It cannot be changed." />
        <RuleFields values={values} />
        <Tick name="paused" label="Start paused" hint="Nothing is sold until you press Resume." />
      </>
    )}
  </Form>
);

const inMinutes = (seconds: number): string => String(+(seconds / 60).toFixed(2));

/** Sends only what was changed, so it does not undo a colleague's edit. */
export function EditSale({ sale }: { sale: Sale }): VNode {
  const { waitlist } = sale;
  const initial = {
    starts_at: localInput(sale.starts_at),
    ends_at: localInput(sale.ends_at),
    presale_starts_at: localInput(sale.presale_starts_at),
    per_buyer_limit: sale.per_buyer_limit?.toString(),
    per_order_limit: sale.per_order_limit?.toString(),
    hold_seconds: sale.hold_seconds ? inMinutes(sale.hold_seconds) : undefined,
    waitlist: waitlist ? "on" : undefined,
    offer_seconds: waitlist ? inMinutes(waitlist.offer_seconds) : undefined,
    max_offers: waitlist?.max_offers?.toString(),
    wait_for_value: waitlist?.wait_for_value ? "on" : undefined,
  };
  return (
    <Form
      title={`Rules of ${sale.sale}`}
      verb="Save"
      id={`sale:${sale.sale}`}
      initial={initial}
      plan={(read) => {
        const changed = (rules: object): object =>
          Object.fromEntries(Object.entries(rules).filter(([name]) => read.isChanged(name)));
        const rules = readRules(read);
        const [changes, ofList] = [changed(rules), changed(rules.waitlist ?? {})];
        if (Object.keys({ ...changes, ...ofList }).length === 0) throw new Mistake("", "Nothing is changed.");
        return {
          what: `Change the rules of ${sale.sale}`,
          async send(attempt) {
            const body: Schemas["SalePatch"] = changes;
            // `offer_seconds` must be sent too, and somebody else may have changed it.
            if (waitlist && rules.waitlist && Object.keys(ofList).length > 0) {
              const now = await ok(GET("/sales/{sale}", { params: { path: { sale: sale.sale } }, signal: attempt.signal }));
              body.waitlist = { ...rules.waitlist, ...now.waitlist, ...ofList };
            }
            await patch(sale.sale, body, attempt);
            return `${quoted(sale.sale)} has its new rules.`;
          },
        };
      }}
    >
      {(values) => (
        <RuleFields values={values} unfolded={Boolean(sale.presale_starts_at ?? sale.per_order_limit ?? sale.hold_seconds)} />
      )}
    </Form>
  );
}

export const EndSale = ({ sale }: { sale: Sale }): VNode => (
  <Form
    title={`End ${sale.sale}`}
    verb="End the sale"
    id={`sale:${sale.sale}`}
    warning={sale.waitlist ? "Everyone who is still on the waitlist loses their place." : undefined}
    plan={() => setOnSale(sale.sale, { ends_at: new Date(serviceNow() - 1000).toISOString() }, "End", "has ended")}
  >
    <p>Nothing more is sold. Holds and offers that are open can still be paid. To reopen it, give it a later end in its rules.</p>
  </Form>
);

export const ArchiveSale = ({ sale }: { sale: string }): VNode => (
  <Form
    title={`Archive ${sale}`}
    verb="Archive"
    id={`sale:${sale}`}
    plan={() => setOnSale(sale, { archived: true }, "Archive", "is archived")}
  >
    <p>Its SKUs cannot be bought, and your shop's pages no longer find them. Its orders stay. You can restore it later.</p>
    <p>Entries that are waiting on its list are closed for good.</p>
  </Form>
);
