// Tickets that share a floor. The floor is made as a part only, so that nobody can order a bare place.

import type { VNode } from "preact";
import { asFailure, ifFound, ok, POST, refusal } from "../api/client";
import { explain } from "../api/explain";
import { readSku } from "../api/reads";
import type { Listing } from "../api/types";
import { listed, quoted } from "../format";
import { Field, NameField, NumberField, Pick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Rows } from "../ui/Lines";
import { Mistake, MOST_COUNTED, MOST_IN_ORDER, MOST_UNITS, type Reader } from "../ui/reader";

interface NewSku {
  sku: string;
  stock?: number;
  sale?: string;
  uses: { sku: string; quantity: number }[];
  counts_as: number;
  part_only: boolean;
}

function readTickets(read: Reader, floor: string, sale: string): NewSku[] {
  const names = new Set([floor]);
  const tickets = read.rows().map((row) => {
    const sku = read.required(`sku.${row}`, read.newName(`sku.${row}`));
    if (names.has(sku)) throw new Mistake(`sku.${row}`, `${quoted(sku)} is used twice here.`);
    names.add(sku);
    return {
      sku,
      sale,
      uses: [{ sku: floor, quantity: read.count(`places.${row}`, 1, MOST_IN_ORDER) }],
      counts_as: read.count(`counts_as.${row}`, 0, MOST_COUNTED),
      stock: read.whole(`cap.${row}`, 0, MOST_UNITS),
      part_only: false,
    };
  });
  if (tickets.length === 0) throw new Mistake("items", "Add at least one ticket.");
  return tickets;
}

const isAsPlanned = (found: Listing, planned: NewSku): boolean =>
  found.supplied === (planned.stock ?? null) &&
  found.sale === (planned.sale ?? null) &&
  found.counts_as === planned.counts_as &&
  found.part_only === planned.part_only &&
  JSON.stringify(found.uses.map(({ sku, quantity }) => [sku, quantity])) ===
    JSON.stringify(planned.uses.map(({ sku, quantity }) => [sku, quantity]));

/** They are made one by one. Those that exist as planned are passed over, so a second try finishes the first. */
async function createAll(planned: NewSku[], signal: AbortSignal): Promise<void> {
  const missing = [];
  for (const body of planned) {
    const found = await ifFound(readSku(body.sku, signal));
    if (!found) missing.push(body);
    else if (!isAsPlanned(found, body)) {
      const remedy = body.part_only ? "To add tickets to it, leave its places empty." : "Choose another name.";
      throw refusal(`There already is a SKU ${quoted(body.sku)}, which differs from this one. ${remedy} This try made nothing.`);
    }
  }
  const made: string[] = [];
  for (const body of missing) {
    await ok(POST("/skus", { body, signal })).catch((error: unknown) => {
      const failure = asFailure(error);
      if (made.length === 0 || failure.leavesDoubt) throw failure;
      throw refusal(`Only ${listed(made)} could be made. ${explain(failure).text}`);
    });
    made.push(quoted(body.sku));
  }
}

export const NewConcert = ({ sale }: { sale: string }): VNode => (
  <Form
    title="Tickets that share a floor"
    verb="Create the tickets"
    id={`concert:${sale}`}
    plan={(read) => {
      const floor = read.required("floor", read.newName("floor"));
      const places = read.whole("places", 0, MOST_UNITS);
      const tickets = readTickets(read, floor, sale);
      const newFloor = places === undefined ? [] : [{ sku: floor, stock: places, uses: [], counts_as: 1, part_only: true }];
      return {
        what: `Create tickets for ${floor}`,
        async send({ signal }) {
          if (places === undefined && !(await ifFound(readSku(floor, signal)))) {
            throw refusal("`places`: say how many the new floor has");
          }
          await createAll([...newFloor, ...tickets], signal);
          return `${quoted(sale)} now has ${listed(tickets.map(({ sku }) => quoted(sku)))}, on the floor ${quoted(floor)}.`;
        },
      };
    }}
  >
    <Pick
      kind="sku"
      name="floor"
      label="Floor"
      hint="A name for the places that the tickets share. Nobody can order a new floor itself."
    />
    <NumberField name="places" label="Places on it" hint="Leave this empty to add tickets to a floor that exists." />
    <Rows
      label="Tickets"
      kind="line ticket"
      adds="Add a ticket"
      hint="Say how many places one takes, and what it counts as against the sale's limits: 4 and 4 for a family of four. Neither can be changed later."
    >
      {(row) => (
        <>
          <NameField name={`sku.${row}`} label="Ticket" />
          <Field name={`places.${row}`} label="Places" inputMode="numeric" fallback="1" />
          <NumberField name={`counts_as.${row}`} label="Counts as" />
          <NumberField name={`cap.${row}`} label="At most" placeholder="Any" />
        </>
      )}
    </Rows>
  </Form>
);
