// The top of a sale's page: its state, its rules, its live figures, and what can be done to it.

import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { GET, ok } from "../api/client";
import { type Live, useLive } from "../api/live";
import { WebhookList } from "../api/reads";
import type { Sale, SaleStock, Schemas } from "../api/types";
import { hasPassed, serviceNow } from "../clock";
import { duration, listed, number, quoted } from "../format";
import { Delete } from "../forms/deletion";
import { ArchiveSale, CancelSale, EditSale, EndSale, setOnSale } from "../forms/sale";
import { Totals } from "../panels/Totals";
import { isAboutToOpen, worries } from "../state/readiness";
import { reasons, turnedAway } from "../state/refusals";
import { isOver, milestones, saleState } from "../state/sale";
import { ActionButton, FormButton, MoreButtons } from "../ui/Button";
import { Card } from "../ui/Card";
import { Due, type Fact, Facts, StatePill } from "../ui/values";

/** Of a larger sale, only so many SKUs are looked at for their parts and what they count as. */
const SKUS_LOOKED_AT = 200;

interface Props {
  sale: Sale;
  totals: Live<Schemas["Totals"]>;
}

export function Summary({ sale, totals, shelf }: Props & { shelf: Live<SaleStock | null> }): VNode {
  const name = sale.sale;
  const skus = useLive(
    [name, totals.data.value?.skus],
    ({ signal }) => ok(GET("/skus", { params: { query: { sale: name, limit: SKUS_LOOKED_AT } }, signal })),
    { everyMs: 30_000 },
  ).data.value;
  const refusals = useLive(
    [name],
    ({ signal }) => {
      // Neither the timeline nor the SKUs are wanted here.
      const query = { limit: 1, from: new Date(serviceNow()).toISOString() };
      return ok(GET("/sales/{sale}/report", { params: { path: { sale: name }, query }, signal }));
    },
    { everyMs: 5000 },
  );
  const refused = refusals.isStale.value ? undefined : refusals.data.value?.refused;
  const state = saleState(sale, shelf.isStale.value ? undefined : shelf.data.value);
  const webhooks = useContext(WebhookList)?.data.value ?? [];

  const isUntried = totals.data.value && isAboutToOpen(sale, totals.data.value);
  const found = isUntried && shelf.data.value ? worries({ sale, shelf: shelf.data.value, skus: skus?.skus ?? [], webhooks }) : [];
  const parts = [...new Set(skus?.skus.flatMap(({ uses }) => uses.map(({ sku }) => quoted(sku))))];
  return (
    <Card kind="Sale" title={name} badge={state && <StatePill state={state} />} actions={<Actions sale={sale} totals={totals} />}>
      {found.length > 0 && <Worries found={found} />}
      <Facts facts={rules(sale)} />
      <Totals live={totals} sale={sale} turnedAway={refused && turnedAway(refused)}>
        {refused && turnedAway(refused) > 0 && (
          <p class="hint">
            Turned away:{" "}
            {reasons(refused)
              .map(({ reason, tries }) => `${number(tries)} × ${reason.toLowerCase()}`)
              .join("; ")}
            .
          </p>
        )}
        {(parts.length > 0 || skus?.next) && (
          <p class="hint">
            Here a ticket or a bundle counts as the units that it takes{parts.length > 0 && ` of ${listed(parts)}`}. The report
            counts it as one.
          </p>
        )}
      </Totals>
    </Card>
  );
}

const Worries = ({ found }: { found: string[] }): VNode => (
  <div class="notice warn worries">
    <strong>Check before buyers come</strong>
    <ul>
      {found.map((text) => (
        <li key={text}>
          <bdi>{text}</bdi>
        </li>
      ))}
    </ul>
  </div>
);

function rules(sale: Sale): Fact[] {
  const { ends_at, per_buyer_limit, per_order_limit, hold_seconds, waitlist } = sale;
  const ofList = waitlist && [
    `${duration(waitlist.offer_seconds)} to pay`,
    waitlist.max_offers && `${number(waitlist.max_offers)} at once`,
    waitlist.save_seconds && `saves for a group for ${duration(waitlist.save_seconds)}`,
  ];
  return [
    ...milestones(sale).map(({ title, at }): Fact => [title, <Due key={title} at={at} />]),
    ends_at === null && !isOver(sale) && ["Ends", "When you end it"],
    ["Limit per buyer", per_buyer_limit ? number(per_buyer_limit) : "None"],
    per_order_limit !== null && ["Limit per order", number(per_order_limit)],
    hold_seconds !== null && ["A pass holds for", duration(hold_seconds)],
    ofList !== null && ["Waitlist", ofList.filter(Boolean).join(", ")],
  ];
}

function Actions({ sale, totals }: Props): VNode {
  const { sale: name, paused, archived, cancelled, starts_at } = sale;
  const sums = totals.data.value;
  const mayBeUnused = sums && sums.sold + sums.held + sums.entries === 0;
  const verb = paused ? "Resume" : "Pause";
  return (
    <>
      {archived && (
        <ActionButton key="restore" needs="admin" action={setOnSale(name, { archived: false }, "Restore")}>
          Restore
        </ActionButton>
      )}
      {!isOver(sale) && (
        <ActionButton key="pause" needs="admin" tone="primary" action={setOnSale(name, { paused: !paused }, verb)}>
          {verb}
        </ActionButton>
      )}
      {!archived && !cancelled && (
        <FormButton key="edit" needs="admin" form={<EditSale sale={sale} />}>
          Edit the rules
        </FormButton>
      )}
      {!isOver(sale) && (starts_at === null || hasPassed(starts_at)) && (
        <FormButton key="end" needs="admin" form={<EndSale sale={sale} />}>
          End now
        </FormButton>
      )}
      {(!archived || !cancelled || mayBeUnused) && (
        <MoreButtons key="more">
          {!archived && (
            <FormButton key="archive" needs="admin" form={<ArchiveSale sale={sale} />}>
              Archive
            </FormButton>
          )}
          {!cancelled && (
            <FormButton key="cancel" needs="admin" tone="danger" form={<CancelSale sale={sale} />}>
              Cancel the sale
            </FormButton>
          )}
          {mayBeUnused && (
            <FormButton key="delete" needs="admin" tone="danger" form={<Delete kind="sale" name={name} />}>
              Delete
            </FormButton>
          )}
        </MoreButtons>
      )}
    </>
  );
}
