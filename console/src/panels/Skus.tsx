// Lists of SKUs.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import type { Listing } from "../api/types";
import { number, units } from "../format";
import { NewConcert } from "../forms/concert";
import { AddSkuToSale, NewSku } from "../forms/sku";
import { ChangeSeveral, ChangeStock } from "../forms/stock";
import { href } from "../route";
import { titles } from "../state/labels";
import { inHolds, skuState } from "../state/sku";
import { FormButton, MoreButtons } from "../ui/Button";
import { Card } from "../ui/Card";
import { chosen, filterOf, Pager, pageOf, SelectFilter, TextFilter } from "../ui/lists";
import { Loaded } from "../ui/Loaded";
import { numbers, Table } from "../ui/Table";
import { Link, StatePill } from "../ui/values";

const SHOWN = titles("archived");

interface TableProps {
  skus: Listing[];
  empty: string;
  withSale?: boolean;
  /** Those that are known to go to a waitlist first. */
  claimed?: string[];
}

export const SkuTable = ({ skus, empty, withSale = true, claimed }: TableProps): VNode => (
  <Table
    rows={skus}
    keyOf={({ sku }) => sku}
    empty={empty}
    columns={[
      {
        title: "SKU",
        cell: ({ sku, uses }) => (
          <>
            <Link to="skus" name={sku} />
            {uses.length > 0 && (
              <p class="hint">
                takes <bdi>{units(uses)}</bdi>
              </p>
            )}
          </>
        ),
      },
      { title: "State", cell: (listing) => <StatePill state={skuState(listing, claimed?.includes(listing.sku))} /> },
      withSale && { title: "Sale", cell: ({ sale }) => <Link to="sales" name={sale} /> },
      numbers("Stock", "stock"),
      { title: "Held", kind: "number", cell: (listing) => number(inHolds(listing)) },
      skus.some(({ allocated }) => allocated > 0) && numbers("Set aside", "allocated"),
      numbers(withSale ? "Sold" : "Sold here", "sold"),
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

export function Skus({ sale, claimed }: { sale?: string; claimed?: string[] }): VNode {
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
          <FormButton needs="admin" tone="primary" form={<NewSku sale={sale} />}>
            New SKU
          </FormButton>
          <a class="button" href={importPage}>
            Load a file
          </a>
          <FormButton needs="admin" form={<ChangeSeveral sale={sale} />}>
            Change several
          </FormButton>
          {sale !== undefined && (
            <MoreButtons>
              <FormButton needs="admin" form={<NewConcert sale={sale} />}>
                Tickets for a floor
              </FormButton>
              <FormButton needs="admin" form={<AddSkuToSale sale={sale} />}>
                Move a SKU here
              </FormButton>
            </MoreButtons>
          )}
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
              claimed={claimed}
              withSale={sale === undefined}
              empty={
                contains !== undefined || query.archived
                  ? "No SKU matches."
                  : "No SKU is in use here. Make one, or load your shop's stock list."
              }
            />
            <Pager list="skus" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
