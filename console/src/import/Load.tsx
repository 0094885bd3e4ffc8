// The second step: loading the very bytes and options that were previewed, if the preview still holds.

import type { VNode } from "preact";
import { refusal } from "../api/client";
import { counted, number, quoted } from "../format";
import { Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Mistake } from "../ui/reader";
import { bytesOf, hasSameEffect, load, preview, type Report, TIMEOUT_MS, type Upload } from "./upload";
import { explainUpload } from "./words";

export const LOAD_ID = "import";

interface Props {
  upload: Upload;
  previewed: Report;
  onOutdated: (fresh: Report) => void;
  onLoaded: (result: Report) => void;
}

export function Load({ upload, previewed, onOutdated, onLoaded }: Props): VNode {
  const { created, updated, bad_row_count, left_out_units } = previewed;
  if (created + updated === 0) return <p class="notice plain">There is nothing to load: no row would change anything.</p>;
  return (
    <Form
      verb={`Load ${counted(created + updated, "SKU")}`}
      id={LOAD_ID}
      explainAs={(failure) => ({ ...explainUpload(failure), fields: [] })}
      plan={(read) => {
        if (bad_row_count > 0 && !read.isChecked("skip")) {
          throw new Mistake("skip", "Mend the file and preview it again, or tick this.");
        }
        let fresh = previewed;
        let result: Report | undefined;
        return {
          what: `Load ${upload.file.name}`,
          timeoutMs: TIMEOUT_MS,
          async send({ signal }) {
            if (!(await bytesOf(upload.file))) {
              throw refusal("The file has changed since this preview, so it was not loaded. Go back, and choose it again.");
            }
            fresh = await preview(upload, signal);
            if (!hasSameEffect(fresh, previewed)) return undefined;
            result = await load(upload, previewed, signal);
            return `Loaded ${quoted(upload.file.name)}: ${number(result.created)} created, ${number(result.updated)} updated.`;
          },
          afterwards() {
            if (result) onLoaded(result);
            else onOutdated(fresh);
          },
        };
      }}
    >
      {bad_row_count > 0 && (
        <Tick
          name="skip"
          label={`Leave out the ${counted(bad_row_count, "bad row")}`}
          hint={left_out_units > 0 && `That leaves out at least ${counted(left_out_units, "unit")}.`}
        />
      )}
    </Form>
  );
}
