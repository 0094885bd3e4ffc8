export interface Item {
  sku: string;
  quantity: number;
}

export function unitsOf(items: Item[], sku: string): number {
  return items.reduce((sum, item) => sum + (item.sku === sku ? item.quantity : 0), 0);
}

export function sameUnits(some: Item[], others: Item[]): boolean {
  return [...some, ...others].every(({ sku }) => unitsOf(some, sku) === unitsOf(others, sku));
}
