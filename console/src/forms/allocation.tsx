// Setting units aside, changing how many, and letting them go.

import type { VNode } from "preact";
import type { Attempt } from "../api/actions";
import { ok, PATCH, POST } from "../api/client";
import { explain } from "../api/explain";
import type { Allocation, Schemas } from "../api/types";
import { hasPassed } from "../clock";
import { counted, localInput, moment, number, quoted, units } from "../format";
import { More, NameField, NumberField, Tick, TimeField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Lines } from "../ui/Lines";
import { Mistake, MOST_IN_ORDER, type Reader, type Values } from "../ui/reader";

const MOST_FIELDS = 25;

const patch = (allocation: string, body: Schemas["AllocationPatch"], attempt: Attempt): Promise<Allocation> =>
  ok(PATCH("/allocations/{allocation}", { params: { path: { allocation } }, body, ...attempt }));

const WaveFields = ({ values }: { values: Values }): VNode => (
  <>
    <TimeField name="release_at" label="Release what is left at" hint="If this is empty, it is kept until you release it." />
    {values.release_at && <Tick name="announce" label="Tell buyers that time" hint="Your pages can then say when more come." />}
  </>
);

function readWave(read: Reader): { release_at: string | null; announce: boolean } {
  const release_at = read.time("release_at") ?? null;
  if (read.isChanged("release_at") && hasPassed(release_at)) {
    throw new Mistake("release_at", `${moment(release_at ?? 0)} has passed. Choose a later time.`);
  }
  return { release_at, announce: read.isChecked("announce") };
}

export const SetAside = ({ sku, sale }: { sku?: string; sale?: string }): VNode => (
  <Form
    title="Set units aside"
    verb="Set them aside"
    id="new-allocation"
    initial={{ "sku.0": sku }}
    plan={(read) => {
      const body = { allocation: read.required("name", read.newName("name")), items: read.someLines(), ...readWave(read) };
      const until = body.release_at ? `, until ${moment(body.release_at)}` : "";
      return {
        id: `new-allocation:${body.allocation}`,
        what: `Set ${units(body.items)} aside for ${body.allocation}`,
        send: ({ signal }) =>
          ok(POST("/allocations", { body, signal })).then(
            () => `Set ${units(body.items)} aside for ${quoted(body.allocation)}${until}.`,
          ),
      };
    }}
  >
    {(values) => (
      <>
        <NameField name="name" label="For whom" hint="Such as “press”. Only orders that name it get these units." />
        <Lines label="Items" inSale={sale} />
        <More title="Make it a later wave">
          <WaveFields values={values} />
        </More>
      </>
    )}
  </Form>
);

/** Sends only what was changed, so that a bundle's parts follow it. */
export function Resize({ allocation: { allocation, items } }: { allocation: Allocation }): VNode {
  const shown = items.slice(0, MOST_FIELDS);
  return (
    <Form
      title={`Resize ${allocation}`}
      verb="Resize it"
      id={`resize:${allocation}`}
      keyed
      explainAs={(failure) => ({ ...explain(failure), fields: [] })}
      initial={Object.fromEntries(shown.map(({ remaining }, row) => [`left.${row}`, String(remaining)]))}
      plan={(read) => {
        const changed = shown.flatMap(({ sku }, row) =>
          read.isChanged(`left.${row}`) ? { sku, quantity: read.count(`left.${row}`, 0, MOST_IN_ORDER) } : [],
        );
        const lines = [...changed, ...read.lines(0)];
        if (lines.length === 0) throw new Mistake("", "Nothing is changed.");
        return {
          what: `Leave ${units(lines)} in ${allocation}`,
          send: (attempt) =>
            patch(allocation, { items: lines }, attempt).then(() => `${quoted(allocation)} has ${units(lines)} left.`),
        };
      }}
    >
      <p>
        Type how many are to be left. The difference comes from the stock, or goes back to it.
        {items.length > 1 && " The parts of a ticket or a bundle follow it, unless you change them too."}
      </p>
      {shown.map(({ sku, remaining }, row) => (
        <NumberField key={sku} name={`left.${row}`} label={sku} hint={`It had ${number(remaining)} left when you opened this.`} />
      ))}
      <More
        title={
          items.length > shown.length ? `Its other ${counted(items.length - shown.length, "SKU")}, or new ones` : "Add other SKUs"
        }
      >
        <Lines label="Other SKUs" units="To be left" />
      </More>
    </Form>
  );
}

export const ScheduleRelease = ({ allocation: { allocation, release_at, announce } }: { allocation: Allocation }): VNode => (
  <Form
    title={`When to release ${allocation}`}
    verb="Save"
    id={`wave:${allocation}`}
    initial={{ release_at: localInput(release_at), announce: announce ? "on" : undefined }}
    plan={(read) => {
      const wave = readWave(read);
      const body = { ...wave, release_at: read.isChanged("release_at") ? wave.release_at : undefined };
      return {
        what: `Change when ${allocation} is released`,
        async send(attempt) {
          const at = (await patch(allocation, body, attempt)).release_at;
          return `${quoted(allocation)} ${at ? `will be released ${moment(at)}` : "is kept until you release it"}.`;
        },
      };
    }}
  >
    {(values) => <WaveFields values={values} />}
  </Form>
);

export const Release = ({ allocation }: { allocation: string }): VNode => (
  <Form
    title={`Release ${allocation}`}
    verb="Release it"
    id={`release:${allocation}`}
    warning="What is left goes back to the stock, where its sale's times and limits apply. The allocation takes no more orders."
    plan={() => ({
      what: `Release ${allocation}`,
      send: ({ signal }) =>
        ok(POST("/allocations/{allocation}/release", { params: { path: { allocation } }, body: {}, signal })).then(
          () => `${quoted(allocation)} is released.`,
        ),
    })}
  />
);
