// The service's texts name the flags of `flashstock import`. Here they are fields.

import type { Failure } from "../api/client";
import { type Explanation, explain } from "../api/explain";
import { reworded, sentence } from "../api/wording";
import { quoted } from "../format";

interface Flag {
  label: string;
  /** Where a refusal that names it is shown. */
  field?: string;
}

/** A flag that another starts with comes after it. */
const FLAGS: Record<string, Flag> = {
  "--update add": { label: "Add the count" },
  "--update total": { label: "Make it the total supplied" },
  "--update set": { label: "Make it the stock" },
  "--update": { label: "For SKUs that exist" },
  "--sku-column": { label: "SKU column", field: "sku_column" },
  "--stock-column": { label: "Stock column", field: "stock_column" },
  "--location": { label: "Locations", field: "location" },
  "--sheet": { label: "Sheet", field: "sheet" },
  "--defer": { label: "Allow a shortfall", field: "defer" },
  "--id": { label: "Delivery note", field: "id" },
};

const PHRASES = {
  ", and repeat it to add some up": ", with semicolons between those to add up",
  "by giving each as --sku-column": "by listing them in --sku-column",
  "; `preview=true` lists them": "; preview it again",
};

function withoutFlags(text: string): string {
  const plain = Object.entries(PHRASES).reduce((said, [phrase, ours]) => said.replace(phrase, ours), text);
  return Object.entries(FLAGS).reduce((said, [flag, { label }]) => said.replaceAll(flag, quoted(label)), plain);
}

/** It may start with a SKU, so it gets no capital. */
export const remarkInWords = (text: string): string => reworded(withoutFlags(text));

export function explainUpload(failure: Failure, onlyReads?: boolean): Explanation {
  if (failure.message.includes("importing another file")) {
    return { text: "Another file is being read, and nothing was changed. Try again in a moment.", fields: [] };
  }
  if (failure.problem?.code !== "invalid_request") return explain(failure, onlyReads);
  const named = Object.entries(FLAGS).flatMap(([flag, { field }]) => (field && failure.message.includes(flag) ? field : []));
  return { text: sentence(withoutFlags(failure.message)), fields: [...named, "file"] };
}
