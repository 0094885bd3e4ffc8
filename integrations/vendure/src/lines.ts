/** Units of one variant whose SKU is flashstock's. */
export interface Line {
  variantId: string;
  sku: string;
  quantity: number;
}

export interface Item {
  sku: string;
  quantity: number;
}

export function unitsOf(items: Item[], sku: string): number {
  return items.reduce((sum, item) => sum + (item.sku === sku ? item.quantity : 0), 0);
}

/** One item for each SKU, as flashstock keeps them. Vendure lets lines, and variants too, share a SKU. */
export function toItems(lines: Item[]): Item[] {
  const skus = new Set(lines.filter((line) => line.quantity > 0).map((line) => line.sku));
  return [...skus].map((sku) => ({ sku, quantity: unitsOf(lines, sku) }));
}

export function sameUnits(some: Item[], others: Item[]): boolean {
  return [...some, ...others].every(({ sku }) => unitsOf(some, sku) === unitsOf(others, sku));
}
