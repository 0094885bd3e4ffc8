import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { readOrders } from "../api/reads";
import { number } from "../format";
import { Erase } from "../forms/erasure";
import { EntryTable } from "../panels/Entries";
import { Orders } from "../panels/Orders";
import { OtherSpellings } from "../panels/Spellings";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Subject } from "../ui/Loaded";
import { numbers, Table } from "../ui/Table";
import { Link } from "../ui/values";

export function BuyerPage({ name }: { name: string }): VNode {
  const live = useLive([name], async ({ signal }) => {
    const [buyer, { orders }] = await Promise.all([
      ok(GET("/buyers/{buyer}", { params: { path: { buyer: name } }, signal })),
      readOrders({ buyer: name, limit: 1 }, signal),
    ]);
    return { ...buyer, isKnown: orders.length + buyer.entries.length > 0 };
  });
  return (
    <Subject kind="Buyer" name={name} live={live}>
      {({ totals, entries, isKnown }) => (
        <>
          <Card
            kind="Buyer"
            title={name}
            actions={
              <FormButton needs="admin" tone="danger" form={<Erase buyer={name} />}>
                Erase
              </FormButton>
            }
          >
            <Table
              rows={totals}
              keyOf={({ sale }) => sale}
              empty={
                isKnown
                  ? "Nothing of theirs counts in any sale."
                  : "No such buyer has an order or a waitlist entry. One who has passed their orders on can still be erased."
              }
              columns={[
                { title: "Sale", cell: ({ sale }) => <Link to="sales" name={sale} /> },
                numbers("Units that count", "units"),
                {
                  title: "Limit",
                  kind: "number",
                  cell: ({ per_buyer_limit }) => (per_buyer_limit ? number(per_buyer_limit) : "None"),
                },
              ]}
            />
            <OtherSpellings text={name} of="buyers" />
          </Card>
          <Orders buyer={name} />
          {entries.length > 0 && (
            <Card title="Waitlist entries">
              <EntryTable entries={entries} ofBuyer empty="" />
            </Card>
          )}
        </>
      )}
    </Subject>
  );
}
