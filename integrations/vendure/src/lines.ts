import { type Item, unitsOf } from "../../client/src/units";

export { sameUnits, unitsOf } from "../../client/src/units";

/** Units of one variant whose SKU is flashstock's. */
export interface Line {
  variantId: string;
  sku: string;
  quantity: number;
}

/** One item for each SKU, as flashstock keeps them. Vendure lets lines, and variants too, share a SKU. */
export function toItems(lines: Item[]): Item[] {
  const skus = new Set(lines.filter((line) => line.quantity > 0).map((line) => line.sku));
  return [...skus].map((sku) => ({ sku, quantity: unitsOf(lines, sku) }));
}
