import type { VNode } from "preact";
import { useLive } from "../api/live";
import { readSale, useShelf } from "../api/reads";
import type { Sale } from "../api/types";
import { Allocations } from "../panels/Allocations";
import { Orders } from "../panels/Orders";
import { Skus } from "../panels/Skus";
import { useTotals } from "../panels/Totals";
import { href } from "../route";
import { FrontDoor } from "../sale/FrontDoor";
import { Report } from "../sale/Report";
import { Summary } from "../sale/Summary";
import { Waitlist } from "../sale/Waitlist";
import { Subject } from "../ui/Loaded";

const TABS = {
  skus: "SKUs",
  orders: "Orders",
  waitlist: "Waitlist",
  allocations: "Allocations",
  door: "Front door",
  report: "Report",
};

export function SalePage({ name, tab = "skus" }: { name: string; tab?: string }): VNode {
  const live = useLive([name], ({ signal }) => readSale(name, signal));
  return (
    <Subject kind="Sale" name={name} live={live}>
      {(sale) => <Parts sale={sale} tab={tab} />}
    </Subject>
  );
}

function Parts({ sale, tab }: { sale: Sale; tab: string }): VNode {
  const name = sale.sale;
  const totals = useTotals(name, 2000);
  const shelf = useShelf(sale, 4000);
  const claimed = shelf.data.value?.skus.filter(({ waitlist_first }) => waitlist_first).map(({ sku }) => sku);
  return (
    <>
      <Summary sale={sale} totals={totals} shelf={shelf} />
      <nav class="tabs" aria-label="This sale">
        {Object.entries(TABS).map(([id, title]) => (
          <a key={id} href={href("sales", name, id)} aria-current={id === tab ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {tab === "skus" && <Skus sale={name} claimed={claimed} />}
      {tab === "orders" && <Orders sale={name} />}
      {tab === "waitlist" && <Waitlist sale={sale} totals={totals} />}
      {tab === "allocations" && <Allocations sale={name} />}
      {tab === "door" && <FrontDoor sale={sale} />}
      {tab === "report" && <Report sale={name} />}
    </>
  );
}
