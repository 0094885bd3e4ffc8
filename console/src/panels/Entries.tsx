// Lists of waitlist entries.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Entry } from "../api/types";
import { choices, number, units } from "../format";
import { ChangeEntry, RemoveEntry } from "../forms/waitlist";
import { href } from "../route";
import { FormButton } from "../ui/Button";
import { numbers, Table } from "../ui/Table";
import { Due, Link, StatePill, Time } from "../ui/values";

interface Props {
  entries: Entry[];
  empty: string;
  /** A few entries of one buyer, rather than a page of one sale's. */
  ofBuyer?: boolean;
  /** False if the list is known not to be drawn yet. */
  hasPlaces?: boolean;
}

export const EntryTable = ({ entries, empty, ofBuyer, hasPlaces = true }: Props): VNode => (
  <Table
    rows={entries}
    keyOf={({ id }) => id}
    empty={empty}
    columns={[
      ofBuyer === true && { title: "Sale", cell: ({ sale }) => <Link to="sales" name={sale} /> },
      { title: "Buyer", cell: ({ buyer }) => (buyer ? <Link to="buyers" name={buyer} /> : <span class="muted">Erased</span>) },
      {
        title: "Status",
        cell: ({ id, status }) => (
          <>
            <StatePill state={status} />
            {(status === "offered" || (status === "waiting" && hasPlaces)) && <Standing key={status} id={id} />}
          </>
        ),
      },
      { title: "Wants", cell: (entry) => <bdi>{choices(entry.choices)}</bdi> },
      entries.some(({ weight }) => weight > 1) && numbers("Chances", "weight"),
      entries.some(({ order_id }) => order_id) && {
        title: "Offer",
        cell: (entry) =>
          entry.order_id && (
            <a href={href("orders", entry.order_id)}>
              <bdi>{units([entry])}</bdi>
            </a>
          ),
      },
      { title: "Joined", cell: ({ created_at }) => <Time at={created_at} /> },
      { title: "Actions", kind: "buttons", cell: (entry) => <Actions entry={entry} /> },
    ]}
  />
);

function Actions({ entry }: { entry: Entry }): VNode | null {
  const { status, buyer } = entry;
  if (status !== "waiting" && status !== "offered") return null;
  return (
    <>
      {status === "waiting" && (
        <FormButton needs="shop" label={`Change the entry of ${buyer ?? ""}`} form={<ChangeEntry entry={entry} />}>
          Change
        </FormButton>
      )}
      <FormButton key="remove" needs="shop" label={`Remove the entry of ${buyer ?? ""}`} form={<RemoveEntry entry={entry} />}>
        Remove
      </FormButton>
    </>
  );
}

/** A waiting entry's place, or the end of its offer. */
function Standing({ id }: { id: string }): VNode | null {
  const live = useLive([id], ({ signal }) => ok(GET("/entries/{id}/status", { params: { path: { id } }, signal })), {
    everyMs: 10_000,
  });
  const standing = live.isStale.value ? undefined : live.data.value;
  if (standing?.expires_at) {
    return (
      <p class="hint">
        until <Due at={standing.expires_at} />
      </p>
    );
  }
  if (standing?.status !== "waiting") return null;
  const { position, sku } = standing;
  if (position === null) return <p class="hint">no place yet</p>;
  return (
    <p class="hint">
      number {number(position)}
      {position > 1 && " or better"} for <bdi>{sku}</bdi>
    </p>
  );
}
