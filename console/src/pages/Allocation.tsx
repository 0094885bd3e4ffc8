import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { readAllocation, readSale, readSku } from "../api/reads";
import type { Allocation, Line, Listing } from "../api/types";
import { Release, Resize, ScheduleRelease } from "../forms/allocation";
import { Delete } from "../forms/deletion";
import { PlaceOrder } from "../forms/purchase";
import { number } from "../format";
import { accounts, allocationState, orderable } from "../state/allocation";
import { phaseOf } from "../state/sale";
import { FormButton, MoreButtons } from "../ui/Button";
import { Card } from "../ui/Card";
import { Paged } from "../ui/lists";
import { Subject } from "../ui/Loaded";
import { numbers, Table } from "../ui/Table";
import { Due, Facts, Link, StatePill, Time } from "../ui/values";

/** Each takes a request or two. A wider allocation shows only its own counts. */
const MOST_LOOKED_UP = 25;

interface View {
  allocation: Allocation;
  /** Its own SKUs, and the bundles that use them. */
  skus: Listing[];
  offers?: Line[];
}

async function readView(name: string, signal: AbortSignal): Promise<View> {
  const allocation = await readAllocation(name, signal);
  if (allocation.items.length > MOST_LOOKED_UP) return { allocation, skus: [] };
  const own = await Promise.all(allocation.items.map(({ sku }) => readSku(sku, signal)));
  if (allocation.released_at) return { allocation, skus: own };

  const parts = own.filter(({ uses }) => uses.length === 0);
  const pages = await Promise.all(parts.map(({ sku }) => ok(GET("/skus", { params: { query: { uses: sku } }, signal }))));
  const skus = [...new Map([...own, ...pages.flatMap((page) => page.skus)].map((listing) => [listing.sku, listing])).values()];
  // An ended sale still yields an allocation's units, but not one that is cancelled or archived.
  const ended = new Set(skus.flatMap(({ state, sale }) => (state === "ended" && sale ? sale : [])));
  const sales = await Promise.all([...ended].map((sale) => readSale(sale, signal)));
  const closed = sales.filter((sale) => phaseOf(sale) !== "ended").map(({ sale }) => sale);
  return { allocation, skus, offers: orderable(allocation, skus, closed) };
}

export function AllocationPage({ name }: { name: string }): VNode {
  const live = useLive([name], ({ signal }) => readView(name, signal));
  return (
    <Subject kind="Allocation" name={name} live={live}>
      {(view) => (
        <>
          <Summary {...view} />
          {view.offers && <Offers offers={view.offers} />}
          <Units {...view} />
        </>
      )}
    </Subject>
  );
}

function Summary(view: View): VNode {
  const { allocation, created_at, released_at, release_at, announce } = view.allocation;
  return (
    <Card
      kind="Allocation"
      title={allocation}
      badge={<StatePill state={allocationState(view.allocation)} />}
      actions={<Actions {...view} />}
    >
      <Facts
        facts={[
          ["Made", <Time at={created_at} />],
          released_at !== null && ["Released", <Time at={released_at} />],
          released_at === null && ["To be released", release_at ? <Due at={release_at} /> : "When you say so"],
          released_at === null && release_at !== null && ["Buyers are told that time", announce ? "Yes" : "No"],
        ]}
      />
    </Card>
  );
}

function Actions({ allocation, offers }: View): VNode {
  const name = allocation.allocation;
  const among = offers?.filter(({ quantity }) => quantity > 0).map(({ sku }) => sku);
  const deletion = accounts(allocation).every(({ used }) => used === 0) && (
    <FormButton needs="admin" tone="danger" form={<Delete kind="allocation" name={name} />}>
      Delete
    </FormButton>
  );
  if (allocation.released_at) return <>{deletion}</>;
  return (
    <>
      <FormButton needs="shop" tone="primary" form={<PlaceOrder allocation={name} sku={among?.[0]} among={among} />}>
        Place an order
      </FormButton>
      <FormButton needs="admin" form={<Resize allocation={allocation} />}>
        Resize
      </FormButton>
      <FormButton needs="admin" tone="danger" form={<Release allocation={name} />}>
        Release
      </FormButton>
      <MoreButtons>
        <FormButton needs="admin" form={<ScheduleRelease allocation={allocation} />}>
          Release at a time
        </FormButton>
        {deletion}
      </MoreButtons>
    </>
  );
}

const Offers = ({ offers }: { offers: Line[] }): VNode => (
  <Card title="What can be ordered from it">
    <Table
      rows={offers}
      keyOf={({ sku }) => sku}
      empty="Nothing. What it holds is archived, is in a cancelled sale, or is a part that no SKU on sale uses."
      columns={[{ title: "SKU", cell: ({ sku }) => <Link to="skus" name={sku} /> }, numbers("At most", "quantity")]}
    />
    {offers.length > 1 && (
      <p class="hint">Each figure is for that SKU alone. Those that share a part take from the same units.</p>
    )}
  </Card>
);

function Units({ allocation, skus }: View): VNode {
  const isReleased = allocation.released_at !== null;
  const bundles = skus.filter(({ sku }) => allocation.items.some((item) => item.sku === sku));
  const note = (part: string): string =>
    bundles
      .flatMap(({ sku, uses }) =>
        uses.filter((used) => used.sku === part).map(({ quantity }) => `${number(quantity)} for each ${sku}`),
      )
      .join(", ");
  return (
    <Card title="Its units">
      <Paged rows={accounts(allocation)} size={MOST_LOOKED_UP} what="SKUs">
        {(page) => (
          <Table
            rows={page}
            keyOf={({ sku }) => sku}
            empty=""
            columns={[
              {
                title: "SKU",
                cell: ({ sku }) => (
                  <>
                    <Link to="skus" name={sku} />
                    {note(sku) && <p class="hint">A part: this includes {note(sku)}</p>}
                  </>
                ),
              },
              numbers("Set aside", "quantity"),
              numbers("Used", "used"),
              isReleased ? numbers("Released", "released") : numbers("Left", "remaining"),
            ]}
          />
        )}
      </Paged>
      {skus.length === 0 && <p class="hint">A bundle's units also count in the rows of its parts.</p>}
      {isReleased && <p class="hint">As they stood at the release. Whatever its orders give back goes to the stock.</p>}
    </Card>
  );
}
