import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Sale } from "../api/types";
import { duration, number } from "../format";
import { ArchiveSale, EditSale, EndSale, setOnSale } from "../forms/sale";
import { Allocations } from "../panels/Allocations";
import { Orders } from "../panels/Orders";
import { Report } from "../panels/Report";
import { Skus } from "../panels/Skus";
import { Totals, useTotals } from "../panels/Totals";
import { Waitlist } from "../panels/Waitlist";
import { href } from "../route";
import { ActionButton, FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Subject } from "../ui/Loaded";
import { Due, Facts, hasPassed, StatePill, stateOf } from "../ui/values";

const TABS = { skus: "SKUs", orders: "Orders", waitlist: "Waitlist", allocations: "Allocations", report: "Report" };

export function SalePage({ name, tab = "skus" }: { name: string; tab?: string }): VNode {
  const live = useLive([name], ({ signal }) => ok(GET("/sales/{sale}", { params: { path: { sale: name } }, signal })));
  const totals = useTotals(name, 2000);
  return (
    <Subject kind="Sale" name={name} live={live}>
      {(sale) => (
        <>
          <Card kind="Sale" title={name} badge={<StatePill state={stateOf(sale)} />} actions={<Actions sale={sale} />}>
            <Rules sale={sale} />
            <Totals live={totals} />
          </Card>
          <nav class="tabs" aria-label="This sale">
            {Object.entries(TABS).map(([id, title]) => (
              <a key={id} href={href("sales", name, id)} aria-current={id === tab ? "page" : undefined}>
                {title}
              </a>
            ))}
          </nav>
          {tab === "skus" && <Skus sale={name} />}
          {tab === "orders" && <Orders sale={name} />}
          {tab === "waitlist" && <Waitlist sale={sale} totals={totals} />}
          {tab === "allocations" && <Allocations sale={name} />}
          {tab === "report" && <Report sale={name} />}
        </>
      )}
    </Subject>
  );
}

function Actions({ sale }: { sale: Sale }): VNode {
  const { sale: name, paused, archived, starts_at, ends_at } = sale;
  if (archived)
    return (
      <ActionButton needs="admin" action={setOnSale(name, { archived: false }, "Restore", "is restored")}>
        Restore
      </ActionButton>
    );
  const isOver = hasPassed(ends_at);
  const [verb, done] = paused ? ["Resume", "is resumed"] : ["Pause", "is paused. Open holds can still be paid"];
  return (
    <>
      {!isOver && (
        <ActionButton key="pause" needs="admin" tone="primary" action={setOnSale(name, { paused: !paused }, verb, done)}>
          {verb}
        </ActionButton>
      )}
      <FormButton key="edit" needs="admin" form={<EditSale sale={sale} />}>
        Edit the rules
      </FormButton>
      {!isOver && (starts_at === null || hasPassed(starts_at)) && (
        <FormButton key="end" needs="admin" form={<EndSale sale={sale} />}>
          End now
        </FormButton>
      )}
      <FormButton key="archive" needs="admin" form={<ArchiveSale sale={name} />}>
        Archive
      </FormButton>
    </>
  );
}

const Rules = ({
  sale: { starts_at, ends_at, presale_starts_at, per_buyer_limit, per_order_limit, hold_seconds, waitlist },
}: {
  sale: Sale;
}): VNode => (
  <Facts
    facts={[
      presale_starts_at !== null && ["Presale", <Due at={presale_starts_at} />],
      [hasPassed(starts_at) ? "Opened" : "Opens", starts_at ? <Due at={starts_at} /> : "At once"],
      [hasPassed(ends_at) ? "Ended" : "Ends", ends_at ? <Due at={ends_at} /> : "When you end it"],
      ["Limit per buyer", per_buyer_limit ? number(per_buyer_limit) : "None"],
      per_order_limit !== null && ["Limit per order", number(per_order_limit)],
      hold_seconds !== null && ["A pass holds for", duration(hold_seconds)],
      waitlist !== null && [
        "Waitlist",
        `${duration(waitlist.offer_seconds)} to pay${waitlist.max_offers ? `, ${number(waitlist.max_offers)} at once` : ""}`,
      ],
    ]}
  />
);
