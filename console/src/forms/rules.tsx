// A sale's rules as fields, and back again.

import type { VNode } from "preact";
import type { Sale, Schemas } from "../api/types";
import { localInput } from "../format";
import { Field, More, NumberField, Tick, TimeField } from "../ui/fields";
import { Mistake, MOST_UNITS, type Reader, type Values } from "../ui/reader";

type Rules = Required<Omit<Schemas["NewSale"], "sale" | "paused">>;

const inMinutes = (seconds: number | null | undefined): string | undefined =>
  seconds ? String(+(seconds / 60).toFixed(2)) : undefined;

export const rulesAsValues = ({ waitlist, ...sale }: Sale): Values => ({
  starts_at: localInput(sale.starts_at),
  ends_at: localInput(sale.ends_at),
  presale_starts_at: localInput(sale.presale_starts_at),
  per_buyer_limit: sale.per_buyer_limit?.toString(),
  per_order_limit: sale.per_order_limit?.toString(),
  hold_seconds: inMinutes(sale.hold_seconds),
  waitlist: waitlist ? "on" : undefined,
  offer_seconds: inMinutes(waitlist?.offer_seconds),
  max_offers: waitlist?.max_offers?.toString(),
  wait_for_value: waitlist?.wait_for_value ? "on" : undefined,
  save_seconds: inMinutes(waitlist?.save_seconds),
});

const WaitlistFields = ({ isSaving }: { isSaving: boolean }): VNode => (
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
    <More title="Groups" open={isSaving}>
      <Field
        name="save_seconds"
        label="Minutes to save units for a group"
        inputMode="decimal"
        placeholder="Never"
        hint="If the first in line wants 4 and only 2 have come back, those are kept this long. Otherwise smaller entries pass."
      />
    </More>
  </div>
);

export const RuleFields = ({ values, unfolded }: { values: Values; unfolded?: boolean }): VNode => (
  <>
    <TimeField name="starts_at" label="Opens" hint="If this is empty, it is open whenever it is not paused." />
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
    {values.waitlist && <WaitlistFields isSaving={Boolean(values.save_seconds)} />}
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

function readTimes(read: Reader, isPaused: boolean): Pick<Rules, "starts_at" | "ends_at" | "presale_starts_at"> {
  const opens = isPaused ? "opens as soon as it is resumed" : "opens at once";
  const starts = read.comingTime("starts_at", `the sale ${opens}`);
  const ends = read.comingTime("ends_at", "the sale is over at once");
  const presale = read.comingTime("presale_starts_at", `the presale ${opens}`);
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
    const draw = hasList ? " Whoever joins its waitlist after that is not in the draw." : "";
    read.queries.push(new Mistake("starts_at", `With no time here, the sale ${opens}.${draw}`));
  }
  return { starts_at: starts ?? null, ends_at: ends ?? null, presale_starts_at: presale ?? null };
}

export function readRules(read: Reader, isPaused: boolean): Rules {
  return {
    ...readTimes(read, isPaused),
    per_buyer_limit: read.whole("per_buyer_limit", 1, MOST_UNITS) ?? null,
    per_order_limit: read.whole("per_order_limit", 1, MOST_UNITS) ?? null,
    hold_seconds: read.seconds("hold_seconds") ?? null,
    waitlist: read.isChecked("waitlist")
      ? {
          offer_seconds: read.required("offer_seconds", read.seconds("offer_seconds")),
          max_offers: read.whole("max_offers", 1, MOST_UNITS) ?? null,
          wait_for_value: read.isChecked("wait_for_value"),
          save_seconds: read.text("save_seconds") === "0" ? 0 : (read.seconds("save_seconds") ?? 0),
        }
      : null,
  };
}
