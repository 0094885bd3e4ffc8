import type { VNode } from "preact";
import { GET, ok, POST } from "../api/client";
import { useLive } from "../api/live";
import { counted, number, quoted } from "../format";
import { EntryTable } from "../panels/Entries";
import { Orders } from "../panels/Orders";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { NameField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Subject } from "../ui/Loaded";
import { Mistake } from "../ui/reader";
import { numbers, Table } from "../ui/Table";
import { Link } from "../ui/values";

export function BuyerPage({ name }: { name: string }): VNode {
  const live = useLive([name], ({ signal }) => ok(GET("/buyers/{buyer}", { params: { path: { buyer: name } }, signal })));
  return (
    <Subject kind="Buyer" name={name} live={live}>
      {({ totals, entries }) => (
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
              empty="Nothing of theirs counts in any sale."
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
          </Card>
          <Orders buyer={name} />
          <Card title="Waitlist entries">
            <EntryTable entries={entries} ofBuyer empty="They have joined no waitlist." />
          </Card>
        </>
      )}
    </Subject>
  );
}

const Erase = ({ buyer }: { buyer: string }): VNode => (
  <Form
    title={`Erase ${buyer}`}
    verb="Erase the buyer"
    id={`erase:${buyer}`}
    warning="Their id and references leave every order, entry and event. They lose their place on every waitlist, and their limits start again."
    plan={(read) => {
      if (read.text("buyer") !== buyer.trim()) throw new Mistake("buyer", `Type ${quoted(buyer)} to go on.`);
      return {
        what: "Erase a buyer",
        timeoutMs: 300_000,
        send: ({ signal }) =>
          ok(POST("/buyers/{buyer}/erase", { params: { path: { buyer } }, body: {}, signal })).then(
            ({ orders, entries }) =>
              `Nothing of the buyer is left. This took them off ${counted(orders, "order")} and ${counted(entries, "entry", "entries")}.`,
          ),
      };
    }}
  >
    <p>The orders keep their units. Backups, and what your shop has stored, are not reached.</p>
    <NameField name="buyer" label="Type the buyer's id" />
  </Form>
);
