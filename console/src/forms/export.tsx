// Orders as a CSV file.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { GET, ok, refusal } from "../api/client";
import { explain } from "../api/explain";
import type { Order, Query } from "../api/types";
import { counted, localInput, quoted } from "../format";
import { Choice, More, Tick, TimeField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Mistake } from "../ui/reader";

type Filter = Query<"list_orders">;

const HOUR_MS = 3_600_000;
const NEWLINE = 10;
const STATUSES: Record<Order["status"], string> = { confirmed: "paid", held: "held", expired: "expired", cancelled: "cancelled" };

/** It names no buyer and no reference, since a file's name outlasts an erasure. */
function fileName(filter: Filter): string {
  const day = (word: string, time: string | null | undefined): string | undefined =>
    time ? `${word}-${localInput(time).slice(0, 10)}` : undefined;
  const parts = [
    "orders",
    filter.sale ?? filter.sku,
    filter.buyer && "of-one-buyer",
    filter.reference && "of-one-reference",
    filter.status ? STATUSES[filter.status] : "all",
    day("from", filter.from ?? filter.confirmed_from),
    day("until", filter.to ?? filter.confirmed_to),
  ];
  return `${parts
    .filter(Boolean)
    .join("-")
    .replace(/[^\p{L}\p{N}_-]+/gu, "-")}.csv`;
}

/** A link could not carry the key. It rejects unless all of the file has come. */
async function fetchFile(
  query: Filter,
  signal: AbortSignal,
  onRows: (rows: number) => void,
): Promise<{ file: Blob; rows: number }> {
  // No cell holds a line break, and the first line is the header.
  let rows = -1;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      for (const byte of chunk) if (byte === NEWLINE) rows++;
      onRows(rows);
      output.enqueue(chunk);
    },
  });
  const stream = await ok(GET("/orders", { params: { query }, parseAs: "stream", signal }));
  const file = await new Response(stream?.pipeThrough(counter), { headers: { "Content-Type": "text/csv" } }).blob();
  return { file, rows };
}

function save(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

function scopeInWords({ sale, sku, buyer, reference }: Filter): string {
  if (sale) return `each line that was ordered in ${quoted(sale)}`;
  if (sku) return `each order's line of ${quoted(sku)}`;
  if (buyer) return `each line of the orders of ${quoted(buyer)}`;
  return reference ? `each line of the orders with the reference ${quoted(reference)}` : "each line of an order";
}

export function Export({ filter }: { filter: Filter }): VNode {
  const [rowsSoFar, setRowsSoFar] = useState(0);
  const statuses: Record<string, [string, string?]> = {
    all: ["All", "With holds, and those that ran out or were cancelled"],
    confirmed: ["Paid only", "A column says what has been returned since"],
    ...(filter.status && filter.status !== "confirmed" && { [filter.status]: [`Only the ${filter.status} ones`] }),
  };
  return (
    <Form
      title="Export orders"
      verb="Export"
      id="export"
      initial={{ status: filter.status ?? "all", by: "placed", bom: "on" }}
      explainAs={(failure) =>
        failure.isPassing
          ? { text: "The export broke off, so no file was saved. Try again, or choose a shorter period.", fields: [] }
          : explain(failure)
      }
      plan={(read) => {
        const from = read.time("from");
        const to = read.time("to");
        if (from && to && to <= from) throw new Mistake("to", "The period must end after it starts.");
        const period = read.text("by") === "paid" ? { confirmed_from: from, confirmed_to: to } : { from, to };
        const status = (Object.keys(STATUSES) as Order["status"][]).find((one) => one === read.text("status"));
        const query = { ...filter, ...period, status, format: "csv" as const, bom: read.isChecked("bom") };
        return {
          what: "Export orders",
          onlyReads: true,
          timeoutMs: HOUR_MS,
          async send({ signal }) {
            const { file, rows } = await fetchFile(query, signal, setRowsSoFar).finally(() => {
              setRowsSoFar(0);
            });
            if (rows <= 0) throw refusal("No order matches, so no file was saved.");
            save(file, fileName(query));
            return `Saved ${fileName(query)}, with ${counted(rows, "row")}. Its times are in UTC.`;
          },
        };
      }}
    >
      <p>
        A CSV file with a row for <bdi>{scopeInWords(filter)}</bdi>. Its times are in UTC.
      </p>
      <Choice name="status" label="Which orders" options={statuses} />
      <More title="Only a period">
        <Choice
          name="by"
          label="Count an order"
          options={{ placed: ["When it was placed"], paid: ["When it was paid", "Leaves out those that never were"] }}
        />
        <TimeField name="from" label="From" />
        <TimeField name="to" label="Until" />
      </More>
      <Tick name="bom" label="For Excel" hint="Keeps accents whole there." />
      {rowsSoFar > 0 && <p class="muted">{counted(rowsSoFar, "row")} so far.</p>}
    </Form>
  );
}
