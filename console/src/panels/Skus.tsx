// Lists of SKUs.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Listing } from "../api/types";
import { AddSkuToSale, NewSku } from "../forms/sku";
import { ChangeSeveral, ChangeStock } from "../forms/stock";
import { href } from "../route";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { chosen, filterOf, Pager, pageOf, SelectFilter, TextFilter } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { numbers, Table } from "../ui/Table";
import { Link, StatePill, titles } from "../ui/values";

const SHOWN = titles("archived");

export const SkuTable = ({ skus, empty, withSale = true }: { skus: Listing[]; empty: string; withSale?: boolean }): VNode => (
  <Table
    rows={skus}
    keyOf={({ sku }) => sku}
    empty={empty}
    columns={[
      { title: "SKU", cell: ({ sku }) => <Link to="skus" name={sku} /> },
      { title: "State", cell: ({ state, archived }) => <StatePill state={archived ? "archived" : state} /> },
      withSale && { title: "Sale", cell: ({ sale }) => <Link to="sales" name={sale} /> },
      numbers("Stock", "stock"),
      numbers("Held", "held"),
      numbers("Sold", "sold"),
      {
        title: "Actions",
        kind: "buttons",
        cell: (listing) =>
          listing.supplied !== null && (
            <FormButton needs="admin" label={`Change stock of ${listing.sku}`} form={<ChangeStock listing={listing} />}>
              Change stock
            </FormButton>
          ),
      },
    ]}
  />
);

export function Skus({ sale }: { sale?: string }): VNode {
  const contains = filterOf("skus", "contains");
  const query = { sale, contains, archived: chosen("skus", "show", SHOWN) === "archived", ...pageOf("skus") };
  const live = useLive([query], ({ signal }) => ok(GET("/skus", { params: { query }, signal })), { delayMs: contains ? 150 : 0 });
  const importPage = href("import") + (sale ? `?sale=${encodeURIComponent(sale)}` : "");
  return (
    <Card
      title="SKUs"
      kind={sale === undefined ? "" : undefined}
      actions={
        <>
          <a class="button" href={importPage}>
            Load a file
          </a>
          <FormButton needs="admin" form={<ChangeSeveral sale={sale} />}>
            Change several
          </FormButton>
          {sale !== undefined && (
            <FormButton needs="admin" form={<AddSkuToSale sale={sale} />}>
              Move a SKU here
            </FormButton>
          )}
          <FormButton needs="admin" tone="primary" form={<NewSku sale={sale} />}>
            New SKU
          </FormButton>
        </>
      }
    >
      <div class="filters">
        <TextFilter list="skus" name="contains" label="Filter by name" />
        <SelectFilter list="skus" name="show" label="Which SKUs" all="In use" options={SHOWN} />
      </div>
      <Loaded live={live}>
        {({ skus, next }) => (
          <>
            <SkuTable
              skus={skus}
              withSale={sale === undefined}
              empty={
                contains !== undefined || query.archived
                  ? "No SKU matches."
                  : "No SKUs yet. Make one, or load your shop's stock list."
              }
            />
            <Pager list="skus" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
