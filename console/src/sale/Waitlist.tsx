// A sale's waitlist: who is next, and all of its entries.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { type Live, useLive } from "../api/live";
import type { Sale, Schemas } from "../api/types";
import { choices } from "../format";
import { AddEntry } from "../forms/waitlist";
import { EntryTable } from "../panels/Entries";
import { OtherSpellings } from "../panels/Spellings";
import { titles } from "../state/labels";
import { isOver } from "../state/sale";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { chosen, filterOf, Pager, pageOf, SelectFilter, TextFilter } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { Figures, Link } from "../ui/values";
import { Draw } from "./Draw";

const STATUSES = titles("waiting", "offered", "bought", "lapsed", "cancelled", "closed");
const NEXT_SHOWN = 10;

interface Props {
  sale: Sale;
  totals: Live<Schemas["Totals"]>;
}

export function Waitlist({ sale, totals }: Props): VNode {
  if (sale.waitlist) return <List sale={sale} totals={totals} />;
  return (
    <Card title="Waitlist">
      <p class="empty">
        This sale has no waitlist.
        {!isOver(sale) && " To draw lots, or to keep a list once it has sold out, turn one on in its rules."}
      </p>
    </Card>
  );
}

function List({ sale, totals }: Props): VNode {
  const draw = useLive([sale.sale], ({ signal }) =>
    ok(GET("/sales/{sale}/draw", { params: { path: { sale: sale.sale }, query: { limit: 1 } }, signal })),
  );
  const isDrawn = Boolean(draw.data.value?.drawn_at);
  const hasLine = isDrawn && !isOver(sale);
  return (
    <>
      <div class={hasLine ? "split" : "loaded"}>
        <Draw sale={sale} live={draw} />
        {hasLine && <NextInLine sale={sale.sale} />}
      </div>
      <Entries sale={sale} totals={totals} isDrawn={isDrawn} />
    </>
  );
}

function NextInLine({ sale }: { sale: string }): VNode {
  const query = { in_turn: true, limit: NEXT_SHOWN };
  const live = useLive([sale], ({ signal }) => ok(GET("/sales/{sale}/entries", { params: { path: { sale }, query }, signal })));
  return (
    <Card title="Next in line">
      <Loaded live={live}>
        {({ entries }) =>
          entries.length === 0 ? (
            <p class="empty">Nobody is waiting.</p>
          ) : (
            <>
              <ol class="line-up">
                {entries.map((entry) => (
                  <li key={entry.id}>
                    <Link to="buyers" name={entry.buyer} /> <bdi class="muted">wants {choices(entry.choices)}</bdi>
                  </li>
                ))}
              </ol>
              <p class="hint">The next offer goes to the first whose wish can be met. The others keep their place.</p>
            </>
          )
        }
      </Loaded>
    </Card>
  );
}

function Entries({ sale, totals, isDrawn }: Props & { isDrawn: boolean }): VNode {
  const buyer = filterOf("entries", "buyer");
  const query = { status: chosen("entries", "status", STATUSES), buyer, ...pageOf("entries") };
  const live = useLive([sale.sale, query], ({ signal }) =>
    ok(GET("/sales/{sale}/entries", { params: { path: { sale: sale.sale }, query }, signal })),
  );
  return (
    <Card
      title="Entries"
      actions={
        !isOver(sale) && (
          <FormButton needs="shop" form={<AddEntry sale={sale.sale} />}>
            Add a buyer
          </FormButton>
        )
      }
    >
      <Loaded live={totals}>
        {({ entries, waiting, offered }) => (
          <Figures figures={[["Joined", entries], !isOver(sale) && ["Waiting", waiting], ["Open offers", offered]]} />
        )}
      </Loaded>
      <div class="filters">
        <TextFilter list="entries" name="buyer" label="Buyer's id" />
        <SelectFilter list="entries" name="status" label="Status" all="Any status" options={STATUSES} />
        <span class="muted">In the order of arrival.</span>
      </div>
      <Loaded live={live}>
        {({ entries, next }) => (
          <>
            <EntryTable
              entries={entries}
              hasPlaces={isDrawn}
              empty={(query.status ?? buyer) ? "No entry matches." : "Nobody has joined."}
            />
            {buyer && entries.length === 0 && <OtherSpellings text={buyer} of="buyers" />}
            <Pager list="entries" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
