// Changing stock.

import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { asFailure, ok, POST } from "../api/client";
import type { Listing, Schemas } from "../api/types";
import { counted, number, quoted, units } from "../format";
import { ownStockInWords } from "../state/sku";
import { Choice, NumberField, ReasonField, Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Lines } from "../ui/Lines";
import { Mistake, MOST_UNITS, type Reader } from "../ui/reader";

const WAYS: Record<string, [string, string]> = {
  add: ["Add units", "A delivery"],
  remove: ["Take units off", "Damaged, lost or sold elsewhere"],
  count: ["Set the stock", "From a count, less what is held or set aside"],
  total: ["Set the total supplied", "All there has ever been, with what is held and sold"],
};

const DeferField = (): VNode => (
  <Tick
    name="defer"
    label="If too few are in stock, take the rest as they come back"
    hint="No order is cancelled. The SKU shows a shortfall until then."
  />
);

function readChange(read: Reader, sku: string, stock: number): [string, Schemas["NewAdjustment"]] {
  const way = read.text("way");
  const count = read.count("units", way === "add" || way === "remove" ? 1 : 0, MOST_UNITS);
  switch (way) {
    case "add":
      return [`Add ${number(count)} to ${sku}`, { delta: count }];
    case "remove":
      return [`Take ${number(count)} off ${sku}`, { delta: -count }];
    case "count":
      return [`Set the stock of ${sku} to ${number(count)}`, { stock: count, expected_stock: stock }];
    default:
      return [`Set the total of ${sku} to ${number(count)}`, { supplied: count }];
  }
}

export function ChangeStock({ listing }: { listing: Listing }): VNode {
  const { sku } = listing;
  /** The stock that the operator last saw. A count is refused if a sale has come since. */
  const seen = useRef(listing.own_stock ?? 0);
  return (
    <Form
      title={`Change the stock of ${sku}`}
      verb="Change the stock"
      id={`stock:${sku}`}
      keyed
      initial={{ way: "add" }}
      plan={(read) => {
        const [what, change] = readChange(read, sku, seen.current);
        const body = { ...change, defer: read.isChecked("defer") || undefined, reason: read.text("reason") };
        return {
          what,
          async send(attempt) {
            const after = await ok(POST("/skus/{sku}/adjustments", { params: { path: { sku } }, body, ...attempt })).catch(
              (error: unknown) => {
                const { problem } = asFailure(error);
                if (problem?.code === "stock_changed") seen.current = problem.stock ?? 0;
                throw error;
              },
            );
            const shortfall = after.shortfall > 0 ? `, and a shortfall of ${number(after.shortfall)}` : "";
            return `${quoted(sku)} now has ${ownStockInWords(after, after.own_stock ?? after.stock)}${shortfall}.`;
          },
        };
      }}
    >
      {({ way }) => (
        <>
          <Choice name="way" label="What happened" options={WAYS} />
          <NumberField
            name="units"
            label="Units"
            hint={`When last read, it had ${ownStockInWords(listing, seen.current)}, of ${number(listing.supplied ?? 0)} supplied.`}
          />
          {(way === "remove" || way === "total") && <DeferField />}
          <ReasonField />
        </>
      )}
    </Form>
  );
}

export const ChangeSeveral = ({ sale }: { sale?: string }): VNode => (
  <Form
    title="Change the stock of several SKUs"
    verb="Change the stock"
    id="stock-of-several"
    keyed
    plan={(read) => {
      const lines = read.someLines(-MOST_UNITS, MOST_UNITS);
      const twice = lines.find(({ sku }, row) => lines.findIndex((line) => line.sku === sku) < row);
      if (twice) throw new Mistake("items", `${quoted(twice.sku)} is listed twice.`);
      const adjustments = lines.map(({ sku, quantity }) => ({
        sku,
        delta: quantity,
        defer: (quantity < 0 && read.isChecked("defer")) || undefined,
      }));
      const body = { adjustments, reason: read.text("reason") };
      const skus = counted(lines.length, "SKU");
      return {
        what: `Change the stock by ${units(lines)}`,
        send: (attempt) => ok(POST("/adjustments", { body, ...attempt })).then(() => `Changed the stock of ${skus}.`),
      };
    }}
  >
    <Lines label="All of these, or none" units="Change" inSale={sale} hint="5 adds five, and -5 takes five off." />
    <DeferField />
    <ReasonField />
  </Form>
);
