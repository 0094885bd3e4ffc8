// Lists of waitlist entries.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Entry } from "../api/types";
import { number, units } from "../format";
import { ChangeEntry, RemoveEntry } from "../forms/waitlist";
import { href } from "../route";
import { FormButton } from "../ui/Button";
import { Table } from "../ui/Table";
import { Link, StatePill, Time } from "../ui/values";

interface Props {
  entries: Entry[];
  empty: string;
  /** A few entries of one buyer, rather than a page of one sale's. */
  ofBuyer?: boolean;
}

export const EntryTable = ({ entries, empty, ofBuyer }: Props): VNode => (
  <Table
    rows={entries}
    keyOf={({ id }) => id}
    empty={empty}
    columns={[
      ofBuyer === true && { title: "Sale", cell: ({ sale }) => <Link to="sales" name={sale} /> },
      { title: "Buyer", cell: ({ buyer }) => <Link to="buyers" name={buyer} /> },
      {
        title: "Status",
        cell: ({ id, status }) => (
          <>
            <StatePill state={status} />
            {ofBuyer && status === "waiting" && <Position id={id} />}
          </>
        ),
      },
      { title: "Wants", cell: (entry) => <bdi>{units([entry])}</bdi> },
      entries.some(({ order_id }) => order_id) && {
        title: "Offer",
        cell: ({ order_id }) => order_id && <a href={href("orders", order_id)}>Its order</a>,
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

function Position({ id }: { id: string }): VNode | null {
  const live = useLive([id], ({ signal }) => ok(GET("/entries/{id}/status", { params: { path: { id } }, signal })));
  const position = live.isStale.value ? undefined : live.data.value?.position;
  if (position === undefined) return null;
  return <span class="muted"> {position === null ? "not drawn yet" : `number ${number(position)} or better`}</span>;
}
