import type { VNode } from "preact";
import { GET, ifFound, ok } from "../api/client";
import { useLive } from "../api/live";
import { readSku } from "../api/reads";
import type { Listing, Schemas } from "../api/types";
import { counted, number, signed } from "../format";
import { Delete } from "../forms/deletion";
import { ArchiveSku, EditSku, setOnSku } from "../forms/sku";
import { ChangeStock } from "../forms/stock";
import { Allocations } from "../panels/Allocations";
import { Orders } from "../panels/Orders";
import { SkuTable } from "../panels/Skus";
import { href } from "../route";
import { inHolds, skuState } from "../state/sku";
import { ActionButton, FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Bar } from "../ui/charts";
import { Pager, pageOf } from "../ui/lists";
import { Loaded, Subject } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Facts, Figures, Link, StatePill, Time } from "../ui/values";

export function SkuPage({ name }: { name: string }): VNode {
  const live = useLive([name], ({ signal }) => readSku(name, signal), { everyMs: 2000 });
  return (
    <Subject kind="SKU" name={name} live={live}>
      {(listing) => (
        <>
          <Summary listing={listing} />
          {listing.uses.length === 0 && <Bundles sku={name} />}
          {listing.supplied !== null && <History sku={name} />}
          <Allocations sku={name} />
          <Orders sku={name} isPart={listing.part_only} />
        </>
      )}
    </Subject>
  );
}

function Summary({ listing }: { listing: Listing }): VNode {
  const {
    sku,
    state,
    part_only,
    archived,
    stock,
    held,
    sold,
    supplied,
    own_stock,
    allocated,
    shortfall,
    sale,
    uses,
    counts_as,
    segments,
  } = listing;
  const forBuyers = useLive([sku, state], async ({ signal }) =>
    state === "on_sale" ? await ifFound(ok(GET("/stock/{sku}", { params: { path: { sku } }, signal }))) : undefined,
  );
  return (
    <Card
      kind="SKU"
      title={sku}
      badge={<StatePill state={skuState(listing, forBuyers.data.value?.waitlist_first)} />}
      actions={
        <>
          {supplied !== null && (
            <FormButton needs="admin" tone="primary" form={<ChangeStock listing={listing} />}>
              Change stock
            </FormButton>
          )}
          <FormButton needs="admin" form={<EditSku listing={listing} />}>
            Edit
          </FormButton>
          {archived ? (
            <ActionButton needs="admin" action={setOnSku(sku, { archived: false }, "Restore", "is restored")}>
              Restore
            </ActionButton>
          ) : (
            <FormButton needs="admin" form={<ArchiveSku sku={sku} />}>
              Archive
            </FormButton>
          )}
          {held + sold === 0 && (
            <FormButton needs="admin" tone="danger" form={<Delete kind="sku" name={sku} />}>
              Delete
            </FormButton>
          )}
        </>
      }
    >
      {shortfall > 0 && (
        <p class="notice warn">
          {counted(shortfall, "unit")} of those that are held, set aside or sold {shortfall === 1 ? "does" : "do"} not exist.
          Units that come back, and the next delivery, make up for them first.
        </p>
      )}
      <Figures
        figures={[
          ["In stock", stock, "stock"],
          ["Held", inHolds(listing), "held"],
          allocated > 0 && ["Set aside", allocated],
          ["Sold", sold, "sold"],
          supplied !== null && ["Supplied", supplied],
        ]}
      />
      <Bar parts={{ sold, held, stock }} />
      {held + sold > 0 && <p class="hint">These count all of its orders, whichever sale it was in.</p>}
      <Facts
        facts={[
          [
            "Sale",
            sale ? <Link to="sales" name={sale} /> : part_only ? "None" : "None, so its own orders meet no times or limits",
          ],
          uses.length > 0 && [
            "Each unit also takes",
            uses.map((part) => (
              <div key={part.sku}>
                {number(part.quantity)} × <Link to="skus" name={part.sku} />
              </div>
            )),
          ],
          uses.length > 0 && ["Left of its own cap", own_stock === null ? "It has none" : number(own_stock)],
          counts_as !== 1 && ["Counts against limits as", number(counts_as)],
          segments > 1 && ["Segments", number(segments)],
        ]}
      />
    </Card>
  );
}

function Bundles({ sku }: { sku: string }): VNode | null {
  const query = { uses: sku, ...pageOf("bundles") };
  const live = useLive([query], ({ signal }) => ok(GET("/skus", { params: { query }, signal })));
  if (!live.data.value?.skus.length) return null;
  return (
    <Card title="SKUs that share this capacity">
      <p class="hint">Their units count in the figures above. Their orders are on their own pages.</p>
      <Loaded live={live}>
        {({ skus, next }) => (
          <>
            <SkuTable skus={skus} empty="" />
            <Pager list="bundles" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function History({ sku }: { sku: string }): VNode {
  const query = pageOf("history", 8);
  const live = useLive([sku, query], ({ signal }) =>
    ok(GET("/skus/{sku}/adjustments", { params: { path: { sku }, query }, signal })),
  );
  return (
    <Card title="Stock changes">
      <Loaded live={live}>
        {({ adjustments, next }) => (
          <>
            <Table
              rows={adjustments}
              keyOf={(_, index) => index}
              empty="None."
              columns={[
                { title: "When", cell: ({ at }) => <Time at={at} /> },
                { title: "Change", kind: "number", cell: ({ delta }) => signed(delta) },
                adjustments.some(({ deferred }) => deferred) && {
                  title: "Shortfall",
                  kind: "number",
                  cell: ({ deferred }) => deferred !== 0 && signed(deferred),
                },
                { title: "Reason", cell: (adjustment) => <Reason adjustment={adjustment} /> },
                { title: "By", cell: ({ actor }) => actor && <bdi>{actor}</bdi> },
              ]}
            />
            <Pager list="history" next={next} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Reason({ adjustment: { reason, order_id } }: { adjustment: Schemas["PastAdjustment"] }): VNode {
  if (!order_id) return reason ? <bdi>{reason}</bdi> : <span class="muted">None given</span>;
  return (
    <>
      <a href={href("orders", order_id)}>Written off from an order</a>
      {reason && <bdi> ({reason})</bdi>}
    </>
  );
}
