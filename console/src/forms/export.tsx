// Orders as a CSV file.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { GET, ok } from "../api/client";
import { explain } from "../api/explain";
import type { Query } from "../api/types";
import { number } from "../format";
import { Choice, More, Tick, TimeField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Mistake } from "../ui/reader";

const HOUR_MS = 3_600_000;

function save(file: Blob): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "orders.csv" });
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

/** A link could not carry the key. The file is saved only once all of it has come. */
export function Export({ filter }: { filter: Query<"list_orders"> }): VNode {
  const [bytes, setBytes] = useState(0);
  const scope = Object.entries(filter)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name} ${String(value)}`)
    .join(", ");
  return (
    <Form
      title="Export orders"
      verb="Export"
      id="export"
      initial={{ by: "paid", bom: "on" }}
      explainAs={(failure) =>
        failure.isPassing
          ? { text: "The export broke off, so no file was saved. Try again, or choose a shorter period.", fields: [] }
          : explain(failure)
      }
      plan={(read) => {
        const [from, to] = [read.time("from"), read.time("to")];
        if (from && to && to <= from) throw new Mistake("to", "The period must end after it starts.");
        const period = read.text("by") === "paid" ? { confirmed_from: from, confirmed_to: to } : { from, to };
        const query = { ...filter, ...period, format: "csv" as const, bom: read.isChecked("bom") };
        return {
          what: "Export orders",
          onlyReads: true,
          timeoutMs: HOUR_MS,
          async send({ signal }) {
            let total = 0;
            const counter = new TransformStream<Uint8Array, Uint8Array>({
              transform(chunk, output) {
                setBytes((total += chunk.length));
                output.enqueue(chunk);
              },
            });
            const stream = await ok(GET("/orders", { params: { query }, parseAs: "stream", signal }));
            save(await new Response(stream?.pipeThrough(counter), { headers: { "Content-Type": "text/csv" } }).blob());
            return "Saved orders.csv, with every order that matches.";
          },
        };
      }}
    >
      <p>
        A CSV file with a row for each line of{" "}
        {scope ? (
          <>
            the orders with <bdi>{scope}</bdi>
          </>
        ) : (
          "every order"
        )}
        .
      </p>
      <More title="Only a period">
        <Choice name="by" label="Count an order" options={{ paid: ["When it was confirmed"], placed: ["When it was placed"] }} />
        <TimeField name="from" label="From" />
        <TimeField name="to" label="Until" />
      </More>
      <Tick name="bom" label="For Excel" hint="Keeps accents whole there." />
      {bytes > 0 && <p class="muted">{number(bytes / 1e6)} MB so far.</p>}
    </Form>
  );
}
