// Everything that a text may name, each kind under its own heading.

import type { VNode } from "preact";
import { GET, ifFound, ok } from "../api/client";
import { useLive } from "../api/live";
import { readOrders } from "../api/reads";
import type { Allocation, Entry, Listing, Order, Sale } from "../api/types";
import { quoted } from "../format";
import { AllocationTable } from "../panels/Allocations";
import { EntryTable } from "../panels/Entries";
import { OrderTable } from "../panels/Orders";
import { SaleBadge } from "../panels/Sales";
import { SkuTable } from "../panels/Skus";
import { OtherSpellings, referencePage } from "../panels/Spellings";
import { href } from "../route";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Link } from "../ui/values";

const SHOWN = 8;
const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const PAGES = { system: /^(system|health|webhooks?|audit)$/i, import: /^(import|load|upload)$/i, "": /^overview$/i };

interface Found {
  sales: Sale[];
  skus: Listing[];
  allocations: Allocation[];
  byId: Order[];
  byBuyer: Order[];
  byReference: Order[];
  entries: Entry[];
}

/** One more of each than is shown, to know whether there are more. */
async function search(text: string, signal: AbortSignal): Promise<Found> {
  const limit = SHOWN + 1;
  const orders = async (filter: object): Promise<Order[]> =>
    (await readOrders({ ...filter, sort: "newest", limit }, signal)).orders;
  const named = (archived: boolean): { params: { query: object }; signal: AbortSignal } => ({
    params: { query: { contains: text, archived, limit } },
    signal,
  });
  const withId = { params: { path: { id: text } }, signal };
  const [sales, oldSales, exactSku, skus, oldSkus, { allocations }, byBuyer, byReference, buyer, order, entry] =
    await Promise.all([
      ok(GET("/sales", named(false))),
      ok(GET("/sales", named(true))),
      ok(GET("/skus", { params: { query: { prefix: text, limit: 1 } }, signal })),
      ok(GET("/skus", named(false))),
      ok(GET("/skus", named(true))),
      ok(GET("/allocations", { params: { query: { contains: text, limit } }, signal })),
      orders({ buyer: text }),
      orders({ reference: text }),
      ifFound(ok(GET("/buyers/{buyer}", { params: { path: { buyer: text } }, signal }))),
      ID.test(text) ? ifFound(ok(GET("/orders/{id}", withId))) : undefined,
      ID.test(text) ? ifFound(ok(GET("/entries/{id}", withId))) : undefined,
    ]);
  const allSkus = [...exactSku.skus, ...skus.skus, ...oldSkus.skus];
  return {
    sales: [...sales.sales, ...oldSales.sales],
    skus: allSkus.filter(({ sku }, index) => allSkus.findIndex((other) => other.sku === sku) === index),
    allocations,
    byId: order ? [order] : [],
    byBuyer,
    byReference,
    entries: [...(entry ? [entry] : []), ...(buyer?.entries ?? [])],
  };
}

export function SearchPage({ text }: { text: string }): VNode {
  const live = useLive([text], ({ signal }) => search(text, signal), { everyMs: 8000 });
  const page = Object.entries(PAGES).find(([, words]) => words.test(text))?.[0];
  const isEmpty = live.data.value && Object.values(live.data.value).every((found: unknown[]) => found.length === 0);
  return (
    <>
      <Card kind="Search" title={text}>
        {page !== undefined && (
          <p>
            <a href={href(page)}>Go to the {page || "overview"} page</a>
          </p>
        )}
        {isEmpty && (
          <p class="empty">
            Nothing is called exactly {quoted(text)}. Part of a name finds a sale, a SKU or an allocation. A buyer, a reference or
            an id must be whole.
          </p>
        )}
        <OtherSpellings text={text} />
      </Card>
      <Loaded live={live}>{(found) => <Results text={text} found={found} />}</Loaded>
    </>
  );
}

function Results({ text, found }: { text: string; found: Found }): VNode {
  const query = encodeURIComponent(text);
  function group<T>(title: string, rows: T[], table: (rows: T[]) => VNode, all?: string): VNode | false {
    const more =
      rows.length > SHOWN &&
      (all ? <a href={all}>Show all</a> : <span class="muted">There are more: type more of the name</span>);
    return (
      rows.length > 0 && (
        <Card title={title} actions={more}>
          {table(rows.slice(0, SHOWN))}
        </Card>
      )
    );
  }
  const orders = (rows: Order[]): VNode => <OrderTable orders={rows} empty="" />;
  return (
    <>
      {group("The order with this id", found.byId, orders)}
      {group("Orders of this buyer", found.byBuyer, orders, href("buyers", text))}
      {group("Orders with this reference", found.byReference, orders, referencePage(text))}
      {group(
        "Waitlist entries",
        found.entries,
        (rows) => (
          <EntryTable entries={rows} ofBuyer empty="" />
        ),
        href("buyers", text),
      )}
      {group("Sales", found.sales, (rows) => (
        <Table
          rows={rows}
          keyOf={({ sale }) => sale}
          empty=""
          columns={[
            { title: "Sale", cell: ({ sale }) => <Link to="sales" name={sale} /> },
            { title: "State", cell: (sale) => <SaleBadge sale={sale} /> },
          ]}
        />
      ))}
      {group(
        "SKUs",
        found.skus,
        (rows) => (
          <SkuTable skus={rows} empty="" />
        ),
        `${href("skus")}?skus.contains=${query}`,
      )}
      {group("Allocations", found.allocations, (rows) => (
        <AllocationTable allocations={rows} />
      ))}
    </>
  );
}
