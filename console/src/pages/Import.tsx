// Loading a stock list: first a preview, then the very bytes and options that were previewed.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Failure, ok, POST } from "../api/client";
import { type Explanation, explain, sentence } from "../api/explain";
import { may } from "../api/session";
import type { Query, Schemas } from "../api/types";
import { counted, number, quoted } from "../format";
import { Card } from "../ui/Card";
import { Choice, Field, More, Pick, ReasonField, Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Mistake, type Reader } from "../ui/reader";
import { numbers, Table } from "../ui/Table";
import { Figures, Link } from "../ui/values";

type Outcome = Schemas["ImportReport"];

interface Upload {
  file: { name: string; bytes: ArrayBuffer };
  query: Query<"import_file">;
}

const MOST_BYTES = 16 << 20;
const TIMEOUT_MS = 600_000;
const ROWS_SHOWN = 50;

const UPDATES: Record<string, [string, string]> = {
  none: ["Leave them alone", "Only new SKUs are loaded"],
  add: ["Add the count", "The file is a delivery"],
  total: ["Make it the total supplied", "The file counts all there has been, with what is held and sold"],
  set: ["Make it the stock", "The file is a fresh count, of SKUs with nothing held"],
};

/** The service's texts name the flags of `flashstock import`. Here they are fields. */
const FLAGS: Record<string, [string, string]> = {
  "--update add": ["update", "Add the count"],
  "--update total": ["update", "Make it the total supplied"],
  "--update set": ["update", "Make it the stock"],
  "--sku-column": ["sku_column", "SKU column"],
  "--stock-column": ["stock_column", "Stock column"],
  "--location": ["location", "Locations"],
  "--sheet": ["sheet", "Sheet"],
  "--defer": ["defer", "Allow a shortfall"],
};

function inWords(text: string): string {
  const plain = text.replace(", and repeat it to add some up", "");
  return sentence(Object.entries(FLAGS).reduce((said, [flag, [, label]]) => said.replaceAll(flag, quoted(label)), plain));
}

const reworded = ({ line, text }: Schemas["ImportRemark"]): Schemas["ImportRemark"] => ({
  line,
  text: inWords(` ${text}`).trim(),
});

function explainUpload(failure: Failure, onlyReads?: boolean): Explanation {
  if (failure.problem?.code !== "invalid_request") return explain(failure, onlyReads);
  const named = Object.entries(FLAGS).filter(([flag]) => failure.message.includes(flag));
  return {
    text: inWords(failure.message),
    fields: [...named.map(([, [field]]) => field).filter((field) => field !== "update"), "file"],
  };
}

async function readUpload(read: Reader): Promise<Upload> {
  const file = await read.file("file");
  if (file.bytes.byteLength > MOST_BYTES)
    throw new Mistake("file", "The file is larger than 16 MiB. Split it, or save only its SKU and stock columns.");
  const update = (["add", "total", "set"] as const).find((way) => way === read.text("update"));
  const list = (name: string): string[] | undefined =>
    read
      .text(name)
      ?.split(";")
      .map((item) => item.trim())
      .filter(Boolean);
  const query = {
    update,
    id: update === "add" ? read.required("id", read.text("id")) : undefined,
    defer: read.isChecked("defer") || undefined,
    sale: read.exact("sale"),
    reason: read.text("reason"),
    sheet: read.text("sheet"),
    location: list("location"),
    sku_column: list("sku_column"),
    stock_column: read.text("stock_column"),
  };
  return { file, query };
}

const send = ({ file, query }: Upload, more: Query<"import_file">, signal: AbortSignal): Promise<Outcome> =>
  ok(
    POST("/imports", {
      params: { query: { ...query, ...more } },
      body: "",
      bodySerializer: () => file.bytes,
      headers: { "Content-Type": "application/octet-stream" },
      signal,
    }),
  );

export function ImportPage({ sale }: { sale?: string }): VNode {
  const [shown, setShown] = useState<{ outcome: Outcome; upload?: Upload }>();
  const edits = useRef(0);
  if (!may("admin"))
    return (
      <Card kind="" title="Load a stock list">
        <p class="empty">This needs a key with the admin role.</p>
      </Card>
    );
  return (
    <>
      <Card kind="" title="Load a stock list">
        <Form
          verb="Preview"
          id="preview"
          initial={{ sale, update: "none" }}
          explainAs={explainUpload}
          onInput={() => {
            edits.current++;
            setShown(undefined);
          }}
          plan={async (read) => {
            const asked = edits.current;
            const upload = await readUpload(read);
            return {
              what: `Preview ${upload.file.name}`,
              onlyReads: true,
              timeoutMs: TIMEOUT_MS,
              async send({ signal }) {
                const outcome = await send(upload, { preview: true }, signal);
                if (edits.current !== asked) return "The form was changed meanwhile, so preview it again.";
                setShown({ upload, outcome });
                return `Read ${quoted(upload.file.name)}. Nothing is loaded until you say so below.`;
              },
            };
          }}
        >
          {({ update, sale }) => (
            <>
              <Field
                type="file"
                name="file"
                label="File"
                accept=".csv,.tsv,.txt,.xlsx"
                hint="CSV or Excel, with a column of SKUs and one of counts. Exports of Shopify, WooCommerce, Magento and others are read as they are."
              />
              <Pick
                kind="sale"
                name="sale"
                label="Sale for the new SKUs"
                hint={!sale && "In no sale, they are on sale at once, with no limit."}
              />
              <Choice name="update" label="For SKUs that exist" options={UPDATES} />
              {update === "add" && (
                <Field
                  name="id"
                  label="Delivery note"
                  maxLength={255}
                  hint="Under one note a SKU is added to only once, so you can mend the file and load it again."
                />
              )}
              {update === "total" && (
                <Tick
                  name="defer"
                  label="Allow a shortfall"
                  hint="If more are held or sold than the total, the rest are written off as they come back."
                />
              )}
              <More>
                <Field name="location" label="Locations" hint="Several, with semicolons between them, are added up." />
                <Field
                  name="sku_column"
                  label="SKU column"
                  hint="Several, with semicolons between them, are joined with a hyphen."
                />
                <Field name="stock_column" label="Stock column" />
                <Field name="sheet" label="Sheet" />
                <ReasonField />
              </More>
            </>
          )}
        </Form>
      </Card>
      {shown && (
        <Card title="What is in the file">
          <Summary outcome={shown.outcome} isDone={!shown.upload} />
          {shown.upload && (
            <Load
              key={shown.outcome}
              upload={shown.upload}
              preview={shown.outcome}
              onDone={(outcome) => {
                setShown({ outcome });
              }}
            />
          )}
          <NewSkus outcome={shown.outcome} />
          <Rows outcome={shown.outcome} isDone={!shown.upload} />
        </Card>
      )}
    </>
  );
}

function Load({ upload, preview, onDone }: { upload: Upload; preview: Outcome; onDone: (outcome: Outcome) => void }): VNode {
  const changes = preview.created + preview.updated;
  if (changes === 0) return <p class="notice plain">There is nothing to load: no row would change anything.</p>;
  return (
    <Form
      verb={`Load ${counted(changes, "SKU")}`}
      id="import"
      explainAs={(failure) => ({ ...explainUpload(failure), fields: [] })}
      warning={preview.created > 0 ? "A SKU can be archived, but not deleted or renamed." : undefined}
      plan={(read) => {
        const skip_bad_rows = read.isChecked("skip");
        if (preview.bad_row_count > 0 && !skip_bad_rows)
          throw new Mistake("skip", "Mend the file and preview it again, or tick this.");
        return {
          what: `Load ${upload.file.name}`,
          timeoutMs: TIMEOUT_MS,
          async send({ signal }) {
            const outcome = await send(upload, { skip_bad_rows, preview_id: preview.preview_id ?? undefined }, signal);
            onDone(outcome);
            return `Loaded ${quoted(upload.file.name)}: ${number(outcome.created)} created, ${number(outcome.updated)} updated.`;
          },
        };
      }}
    >
      {preview.bad_row_count > 0 && (
        <Tick
          name="skip"
          label={`Leave out the ${counted(preview.bad_row_count, "bad row")}`}
          hint={`That leaves out at least ${counted(preview.left_out_units, "unit")}.`}
        />
      )}
    </Form>
  );
}

function Summary({ outcome, isDone }: { outcome: Outcome; isDone: boolean }): VNode {
  const { platform, created, updated, unchanged, added_before, bad_row_count, bad_rows, notes } = outcome;
  return (
    <>
      {platform && <p class="muted">Read as an export of {platform}.</p>}
      <Figures
        figures={[
          [isDone ? "Created" : "To create", created],
          [isDone ? "Updated" : "To update", updated],
          ["Unchanged", unchanged],
          added_before > 0 && ["Added before", added_before],
          ["Bad rows", bad_row_count],
        ]}
      />
      {bad_row_count > 0 && <Remarks tone="bad" title="Bad rows" count={bad_row_count} remarks={bad_rows.map(reworded)} />}
      {notes.map(({ kind, skipped, rows, examples }) => (
        <Remarks
          key={kind}
          tone="warn"
          title={skipped ? "Passed over" : "Worth a look"}
          count={rows}
          remarks={examples.map(reworded)}
        />
      ))}
    </>
  );
}

const Remarks = ({
  tone,
  title,
  count,
  remarks,
}: {
  tone: string;
  title: string;
  count: number;
  remarks: Schemas["ImportRemark"][];
}): VNode => (
  <details class={`remarks ${tone}`} open={remarks.length <= ROWS_SHOWN}>
    <summary>
      {title}: {counted(count, "row")}
      {count > remarks.length && `, of which the first ${number(remarks.length)}`}
    </summary>
    <ul>
      {remarks.map(({ line, text }, index) => (
        <li key={index}>
          Line {line}: <bdi>{text}</bdi>
        </li>
      ))}
    </ul>
  </details>
);

/** Among SKUs that exist, a new one may be a typing mistake, so each is named. */
function NewSkus({ outcome: { skus, created, updated, unchanged, added_before } }: { outcome: Outcome }): VNode | null {
  if (created === 0 || updated + unchanged + added_before === 0) return null;
  const remarks = skus.filter(({ effect }) => effect === "created").map(({ line, sku }) => ({ line, text: quoted(sku) }));
  return <Remarks tone="warn" title="New SKUs" count={created} remarks={remarks} />;
}

const EFFECTS: Record<Schemas["ImportEffect"], string> = {
  created: "New",
  updated: "Updated",
  unchanged: "Unchanged",
  added_before: "Added before",
  refused: "Refused",
};

const Rows = ({ outcome: { skus }, isDone }: { outcome: Outcome; isDone: boolean }): VNode => (
  <>
    {skus.length > ROWS_SHOWN && <p class="hint">The first {ROWS_SHOWN}:</p>}
    <Table
      rows={skus.slice(0, ROWS_SHOWN)}
      keyOf={({ sku }) => sku}
      empty="No row has both a SKU and a count."
      columns={[
        {
          title: "SKU",
          cell: ({ sku, before, effect }) =>
            (before ?? (isDone && effect === "created")) ? <Link to="skus" name={sku} /> : <bdi>{sku}</bdi>,
        },
        { title: "Effect", cell: ({ effect }) => EFFECTS[effect] },
        numbers("In the file", "count"),
        { title: "Stock before", kind: "number", cell: ({ before }) => before && number(before.stock) },
        { title: "Stock after", kind: "number", cell: ({ after }) => after && number(after.stock) },
      ]}
    />
  </>
);
