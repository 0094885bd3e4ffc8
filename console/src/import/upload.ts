// A stock list with its options, and sending it.

import { ok, POST } from "../api/client";
import type { Query, Schemas } from "../api/types";
import { Mistake, type Reader } from "../ui/reader";

export type Report = Schemas["ImportReport"];

export interface Upload {
  file: File;
  /** As they were when it was previewed. */
  bytes: ArrayBuffer;
  query: Query<"import_file">;
}

export const TIMEOUT_MS = 600_000;
const MOST_BYTES = 16 << 20;

/** Undefined if the file has been changed or removed since it was chosen. */
export const bytesOf = (file: File): Promise<ArrayBuffer | undefined> => file.arrayBuffer().catch(() => undefined);

export async function readUpload(read: Reader): Promise<Upload> {
  const file = read.file("file");
  if (file.size > MOST_BYTES) {
    throw new Mistake("file", "The file is larger than 16 MiB. Split it, or save only its SKU and stock columns.");
  }
  const bytes = await bytesOf(file);
  if (!bytes) throw new Mistake("file", "The file has changed, or cannot be read. Choose it again.");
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
  return { file, bytes, query };
}

const send = ({ bytes, query }: Upload, more: Query<"import_file">, signal: AbortSignal): Promise<Report> =>
  ok(
    POST("/imports", {
      params: { query: { ...query, ...more, all_rows: true } },
      body: "",
      bodySerializer: () => bytes,
      headers: { "Content-Type": "application/octet-stream" },
      signal,
    }),
  );

export const preview = (upload: Upload, signal: AbortSignal): Promise<Report> => send(upload, { preview: true }, signal);

export const load = (upload: Upload, previewed: Report, signal: AbortSignal): Promise<Report> =>
  send(upload, { skip_bad_rows: previewed.bad_row_count > 0, preview_id: previewed.preview_id ?? undefined }, signal);

/** Sales move the stock all the time, and that changes the effect only of a list that sets it. */
export function hasSameEffect(one: Report, other: Report): boolean {
  const effect = ({ preview_id, skus }: Report): string =>
    JSON.stringify([preview_id, skus.map(({ sku, effect, before }) => [sku, effect, before?.supplied])]);
  return effect(one) === effect(other);
}
