// Which page an address names.

import type { VNode } from "preact";
import { AllocationPage } from "../pages/Allocation";
import { BuyerPage } from "../pages/Buyer";
import { ImportPage } from "../pages/Import";
import { OrderPage } from "../pages/Order";
import { Overview } from "../pages/Overview";
import { SalePage } from "../pages/Sale";
import { SearchPage } from "../pages/Search";
import { SkuPage } from "../pages/Sku";
import { StampedePage } from "../pages/Stampede";
import { SystemPage } from "../pages/System";
import { Allocations } from "../panels/Allocations";
import { Orders } from "../panels/Orders";
import { Skus } from "../panels/Skus";
import { href, param, route } from "../route";
import { Card } from "../ui/Card";
import type { Vitals } from "./Health";

export function Page({ health, webhooks }: Vitals): VNode {
  const [kind, name, tab] = route.value.path;
  const text = param("q");
  if (kind === "sales" && name) return <SalePage name={name} tab={tab} />;
  if (kind === "skus")
    return name ? (
      <SkuPage name={name} />
    ) : (
      <>
        <Skus />
        <Allocations />
      </>
    );
  if (kind === "orders") return name ? <OrderPage id={name} /> : <Orders isPage reference={param("reference")} />;
  if (kind === "buyers" && name) return <BuyerPage name={name} />;
  if (kind === "allocations" && name) return <AllocationPage name={name} />;
  if (kind === "search" && text) return <SearchPage text={text} />;
  if (kind === "import") return <ImportPage sale={param("sale")} />;
  if (kind === "system") return <SystemPage health={health} webhooks={webhooks} />;
  if (kind === "stampede" && health.data.value?.lab !== false) return <StampedePage />;
  if (!kind || kind === "sales") return <Overview />;
  return (
    <Card kind="" title="No such page">
      <p>
        Search above, or go to the <a href={href()}>overview</a>.
      </p>
    </Card>
  );
}
