// The first step: the file, and how to read it.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { refusal } from "../api/client";
import { Choice, Field, More, Pick, ReasonField, Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { preview, readUpload, type Report, TIMEOUT_MS, type Upload } from "./upload";
import { explainUpload } from "./words";

const UPDATES: Record<string, [string, string]> = {
  none: ["Leave them alone", "Only new SKUs are loaded"],
  add: ["Add the count", "The file is a delivery"],
  total: ["Make it the total supplied", "The file counts all there has been, with what is held and sold"],
  set: ["Make it the stock", "The file is a fresh count, of SKUs with nothing held"],
};

export function Choose({ sale, onPreview }: { sale?: string; onPreview: (upload: Upload, report: Report) => void }): VNode {
  const edits = useRef(0);
  return (
    <Form
      verb="Preview"
      id="preview"
      initial={{ sale, update: "none" }}
      explainAs={explainUpload}
      onInput={() => edits.current++}
      plan={async (read) => {
        const asked = edits.current;
        const upload = await readUpload(read);
        let report: Report | undefined;
        return {
          what: `Preview ${upload.file.name}`,
          onlyReads: true,
          timeoutMs: TIMEOUT_MS,
          async send({ signal }) {
            report = await preview(upload, signal);
            if (edits.current !== asked) throw refusal("The form was changed meanwhile, so preview it again.");
            return undefined;
          },
          afterwards() {
            if (report) onPreview(upload, report);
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
            <Field name="sku_column" label="SKU column" hint="Several, with semicolons between them, are joined with a hyphen." />
            <Field name="stock_column" label="Stock column" />
            <Field name="sheet" label="Sheet" />
            <ReasonField />
          </More>
        </>
      )}
    </Form>
  );
}
