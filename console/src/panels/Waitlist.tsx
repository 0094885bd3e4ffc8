// A sale's waitlist: its draw and its entries.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { type Live, useLive } from "../api/live";
import type { Sale, Schemas } from "../api/types";
import { counted } from "../format";
import { AddEntry, GiveValue } from "../forms/waitlist";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { chosen, filterOf, Pager, pageOf, SelectFilter, TextFilter } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Due, Facts, Figures, hasPassed, Time, titles } from "../ui/values";
import { EntryTable } from "./Entries";

const STATUSES = titles("waiting", "offered", "bought", "lapsed", "cancelled", "closed");

export function Waitlist({ sale, totals }: { sale: Sale; totals: Live<Schemas["Totals"]> }): VNode {
  if (!sale.waitlist) {
    return (
      <Card title="Waitlist">
        <p class="empty">
          This sale is first come, first served. To draw lots, or to keep a waiting list once it has sold out, turn the waitlist
          on in its rules.
        </p>
      </Card>
    );
  }
  return (
    <>
      <Draw sale={sale} />
      <Entries sale={sale} totals={totals} />
    </>
  );
}

function Draw({ sale: { sale, starts_at } }: { sale: Sale }): VNode {
  const live = useLive([sale], ({ signal }) =>
    ok(GET("/sales/{sale}/draw", { params: { path: { sale }, query: { limit: 1 } }, signal })),
  );
  const hasOpened = starts_at === null || hasPassed(starts_at);
  const wantsValue = hasOpened && live.data.value?.wait_for_value === true && !live.data.value.public_value;
  return (
    <Card
      title="Draw"
      actions={
        wantsValue && (
          <FormButton needs="admin" tone="primary" form={<GiveValue sale={sale} />}>
            Give the public value
          </FormButton>
        )
      }
    >
      <Loaded live={live}>
        {({ commitment, drawn_at, entrants, seed, public_value, wait_for_value }) => (
          <>
            {wantsValue && (
              <p class="notice warn">The sale is open, and nobody on the list is served until the draw has its public value.</p>
            )}
            <Facts
              facts={[
                drawn_at !== null && [
                  "Drawn",
                  <>
                    <Time at={drawn_at} />, among {counted(entrants ?? 0, "entry", "entries")}
                  </>,
                ],
                drawn_at === null && hasOpened && !wantsValue && ["Drawn", "Under way"],
                drawn_at === null &&
                  !hasOpened && [wait_for_value ? "Takes its public value from" : "Will be drawn", <Due at={starts_at} />],
                !!public_value && ["Public value", <bdi>{public_value}</bdi>],
                ["Commitment", <code>{commitment}</code>],
                seed !== null && ["Seed", <code>{seed}</code>],
              ]}
            />
            <p class="hint">
              {drawn_at
                ? "Anyone can check the order against the commitment"
                : "Publish the commitment before the opening: it shows that the draw was not changed later"}
              . <a href={`sales/${encodeURIComponent(sale)}/draw`}>The public record</a> needs no key.
            </p>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Entries({ sale: { sale, ends_at }, totals }: { sale: Sale; totals: Live<Schemas["Totals"]> }): VNode {
  const query = { status: chosen("entries", "status", STATUSES), buyer: filterOf("entries", "buyer"), ...pageOf("entries") };
  const live = useLive([sale, query], ({ signal }) =>
    ok(GET("/sales/{sale}/entries", { params: { path: { sale }, query }, signal })),
  );
  return (
    <Card
      title="Entries"
      actions={
        !hasPassed(ends_at) && (
          <FormButton needs="shop" form={<AddEntry sale={sale} />}>
            Add a buyer
          </FormButton>
        )
      }
    >
      <Loaded live={totals}>
        {({ entries, waiting, offered }) => (
          <Figures
            figures={[
              ["Joined", entries],
              ["Waiting", waiting],
              ["Open offers", offered],
            ]}
          />
        )}
      </Loaded>
      <div class="filters">
        <TextFilter list="entries" name="buyer" label="A buyer's exact id" />
        <SelectFilter list="entries" name="status" label="Status" all="Any status" options={STATUSES} />
        <span class="muted">In the order of arrival, which is not that of the draw.</span>
      </div>
      <Loaded live={live}>
        {({ entries, next }) => (
          <>
            <EntryTable
              entries={entries}
              empty={(query.status ?? query.buyer) ? "No entry matches." : "Nobody has joined yet."}
            />
            <Pager list="entries" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
