// What a stock list would do, or did. Its bad rows and its new SKUs come first, and every row can be reached.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { counted, number } from "../format";
import { Paged } from "../ui/lists";
import { numbers, Table } from "../ui/Table";
import { Figures, Link, Pill } from "../ui/values";
import type { Report } from "./upload";
import { remarkInWords } from "./words";

interface Props {
  report: Report;
  isDone: boolean;
}

/** In the order in which they are listed. */
const EFFECTS: Record<Schemas["ImportEffect"], string> = {
  created: "New",
  refused: "Refused",
  updated: "Updated",
  added_before: "Added before",
  unchanged: "Unchanged",
};

export function Sums({ report, isDone }: Props): VNode {
  const { platform, created, updated, unchanged, added_before, bad_row_count } = report;
  return (
    <>
      {platform && <p class="muted">Read as an export of {platform}.</p>}
      <Figures
        figures={[
          [isDone ? "Created" : "To create", created],
          [isDone ? "Updated" : "To update", updated],
          ["Unchanged", unchanged],
          added_before > 0 && ["Added before", added_before],
          [isDone ? "Left out" : "Bad rows", bad_row_count],
        ]}
      />
      {!isDone && created > 0 && updated + unchanged + added_before > 0 && (
        <p class="notice warn">
          Beside those that exist, this makes {counted(created, "new SKU")}. A typing mistake would too, so check the top of the
          list.
        </p>
      )}
    </>
  );
}

export const Details = ({ report, isDone }: Props): VNode => (
  <>
    {report.bad_row_count > 0 && <Remarks tone="bad" title="Bad rows" count={report.bad_row_count} remarks={report.bad_rows} />}
    {report.notes.map(({ kind, skipped, rows, examples }) => (
      <Remarks key={kind} tone="warn" title={skipped ? "Passed over" : "Worth a look"} count={rows} remarks={examples} />
    ))}
    <Rows report={report} isDone={isDone} />
  </>
);

interface RemarksProps {
  tone: string;
  title: string;
  count: number;
  remarks: Schemas["ImportRemark"][];
}

const Remarks = ({ tone, title, count, remarks }: RemarksProps): VNode => (
  <details class={`remarks ${tone}`} open>
    <summary>
      {title}: {counted(count, "row")}
      {count > remarks.length && `, of which the first ${number(remarks.length)}`}
    </summary>
    <Paged rows={remarks} size={10} what={title}>
      {(page) => (
        <ul>
          {page.map(({ line, text }, index) => (
            <li key={index}>
              Line {line}: <bdi>{remarkInWords(text)}</bdi>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  </details>
);

function Rows({ report: { skus }, isDone }: Props): VNode {
  const [typed, setTyped] = useState("");
  const sought = typed.trim().toLowerCase();
  const rows = useMemo(() => {
    const matches = skus.filter(({ sku }) => sku.toLowerCase().includes(sought));
    return Object.keys(EFFECTS).flatMap((kind) => matches.filter(({ effect }) => effect === kind));
  }, [skus, sought]);
  return (
    <>
      {skus.length > 25 && (
        <div class="filters">
          <input
            type="search"
            aria-label="Find a SKU in the file"
            placeholder="Find a SKU in the file"
            onInput={(event) => {
              setTyped(event.currentTarget.value);
            }}
          />
        </div>
      )}
      <Paged key={sought} rows={rows} size={25} what="Rows">
        {(page) => (
          <Table
            rows={page}
            keyOf={({ sku }) => sku}
            empty={sought ? "No SKU in the file matches." : "No row has both a SKU and a count."}
            columns={[
              {
                title: "SKU",
                cell: ({ sku, before, effect }) =>
                  (before ?? (isDone && effect === "created")) ? <Link to="skus" name={sku} /> : <bdi>{sku}</bdi>,
              },
              {
                title: "Effect",
                cell: ({ effect }) => (effect === "created" ? <Pill tone="accent">{EFFECTS.created}</Pill> : EFFECTS[effect]),
              },
              numbers("Line", "line"),
              numbers("In the file", "count"),
              { title: "Stock before", kind: "number", cell: ({ before }) => before && number(before.stock) },
              { title: "Stock after", kind: "number", cell: ({ after }) => after && number(after.stock) },
            ]}
          />
        )}
      </Paged>
    </>
  );
}
