// Making a sale, steering it and ending it.

import type { VNode } from "preact";
import type { Action, Attempt } from "../api/actions";
import { ok, PATCH, POST } from "../api/client";
import { useLive } from "../api/live";
import { readOrders, readSale, readTotals } from "../api/reads";
import type { Sale, Schemas } from "../api/types";
import { serviceNow } from "../clock";
import { counted, quoted } from "../format";
import { go, href } from "../route";
import { isOver, phaseInWords } from "../state/sale";
import { NameField, Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Mistake } from "../ui/reader";
import { readRules, RuleFields, rulesAsValues } from "./rules";

interface Props {
  sale: Sale;
}

const MOST_HOLDS_COUNTED = 1000;

const patch = (sale: string, body: Schemas["SalePatch"], { signal }: Attempt): Promise<Sale> =>
  ok(PATCH("/sales/{sale}", { params: { path: { sale } }, body, signal }));

/** States the result and does not toggle, so a repeat changes nothing. It reports where that leaves the sale. */
export const setOnSale = (sale: string, body: Schemas["SalePatch"], verb: string): Action => ({
  id: `sale:${sale}:${Object.keys(body).join()}`,
  what: `${verb} ${sale}`,
  async send(attempt) {
    const after = await patch(sale, body, attempt);
    return `${quoted(sale)} ${phaseInWords(after)}.${body.paused ? " Open holds can still be paid." : ""}`;
  },
});

export const NewSale = (): VNode => (
  <Form
    title="New sale"
    verb="Create the sale"
    id="new-sale"
    plan={(read) => {
      const sale = read.required("name", read.newName("name"));
      const paused = read.isChecked("paused");
      const body = { sale, ...readRules(read, paused), paused };
      return {
        id: `new-sale:${sale}`,
        what: `Create the sale ${sale}`,
        send: ({ signal }) => ok(POST("/sales", { body, signal })).then(() => `Created ${quoted(sale)}.`),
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
        <Tick name="paused" label="Start paused" hint="It does not open until you press Resume." />
      </>
    )}
  </Form>
);

/** Sends only what was changed, so it does not undo a colleague's edit. */
export const EditSale = ({ sale, unfolded }: Props & { unfolded?: boolean }): VNode => (
  <Form
    title={`Rules of ${sale.sale}`}
    verb="Save"
    id={`sale:${sale.sale}`}
    initial={rulesAsValues(sale)}
    plan={(read) => {
      const changed = (rules: object): object =>
        Object.fromEntries(Object.entries(rules).filter(([name]) => read.isChanged(name)));
      const rules = readRules(read, sale.paused);
      const body: Schemas["SalePatch"] = changed(rules);
      const ofList = changed(rules.waitlist ?? {});
      if (Object.keys({ ...body, ...ofList }).length === 0) throw new Mistake("", "Nothing is changed.");
      return {
        what: `Change the rules of ${sale.sale}`,
        async send(attempt) {
          // `offer_seconds` must be sent too, and somebody else may have changed it.
          if (sale.waitlist && rules.waitlist && Object.keys(ofList).length > 0) {
            const now = await readSale(sale.sale, attempt.signal);
            body.waitlist = { ...rules.waitlist, ...now.waitlist, ...ofList };
          }
          const after = await patch(sale.sale, body, attempt);
          return `${quoted(sale.sale)} has its new rules, and ${phaseInWords(after)}.`;
        },
      };
    }}
  >
    {(values) => (
      <RuleFields
        values={values}
        unfolded={unfolded ?? Boolean(sale.presale_starts_at ?? sale.per_order_limit ?? sale.hold_seconds)}
      />
    )}
  </Form>
);

const listWarning = (sale: Sale): string | undefined =>
  sale.waitlist && !isOver(sale) ? "Everyone who is still waiting on its list loses their place." : undefined;

export const EndSale = ({ sale }: Props): VNode => (
  <Form
    title={`End ${sale.sale}`}
    verb="End the sale"
    id={`sale:${sale.sale}`}
    warning={listWarning(sale)}
    plan={() => setOnSale(sale.sale, { ends_at: new Date(serviceNow() - 1000).toISOString() }, "End")}
  >
    <p>It takes no new orders, except from allocations. Holds and offers can still be paid.</p>
    <p>To reopen it, give it a later end in its rules.</p>
  </Form>
);

export const ArchiveSale = ({ sale }: Props): VNode => (
  <Form
    title={`Archive ${sale.sale}`}
    verb="Archive"
    id={`sale:${sale.sale}`}
    warning={listWarning(sale)}
    plan={() => setOnSale(sale.sale, { archived: true }, "Archive")}
  >
    <p>Its SKUs cannot be ordered, and your shop's pages no longer find them. Its orders stay. You can restore the sale later.</p>
  </Form>
);

export function CancelSale({ sale: { sale } }: Props): VNode {
  const atStake = useLive([sale], async ({ signal }) => {
    const [holds, totals] = await Promise.all([
      readOrders({ sale, status: "held", limit: MOST_HOLDS_COUNTED }, signal),
      readTotals(sale, signal),
    ]);
    return { holds, totals };
  });
  return (
    <Form
      title={`Cancel ${sale}`}
      verb="Cancel the sale"
      id={`cancel-sale:${sale}`}
      warning="None of its units can be bought or paid for again, through an allocation either."
      plan={(read) => {
        if (read.text("name") !== sale.trim()) throw new Mistake("name", `Type ${quoted(sale)} to go on.`);
        return {
          what: `Cancel the sale ${sale}`,
          send: ({ signal }) =>
            ok(POST("/sales/{sale}/cancel", { params: { path: { sale } }, body: {}, signal })).then(
              () => `${quoted(sale)} is cancelled. Orders that were paid stay, for your shop to refund.`,
            ),
        };
      }}
    >
      <Loaded live={atStake}>
        {({ holds, totals }) => (
          <p>
            As it stands, this cancels{" "}
            <strong>
              {holds.next && "more than "}
              {counted(holds.orders.length, "hold")}
            </strong>{" "}
            and closes <strong>{counted(totals.waiting + totals.offered, "waitlist entry", "waitlist entries")}</strong>. A hold
            is cancelled whole, with any lines from other sales.
            {totals.sold > 0 && " Orders that are paid stay, for your shop to refund."}
          </p>
        )}
      </Loaded>
      <NameField name="name" label="Type the sale's name" />
    </Form>
  );
}
