// What the shop sells. flashstock knows the counts and the rules; names and prices are the shop's.

export interface Product {
  sale: string;
  path: string;
  title: string;
  blurb: string;
  cents: number;
  /** From each SKU to the name that buyers see. */
  sizes: Record<string, string>;
}

const sizes = (model: string): Record<string, string> =>
  Object.fromEntries([38, 39, 40, 41, 42, 43, 44, 45].map((size) => [`${model}-${size}`, `EU ${size}`]));

export const DROP: Product = {
  sale: "drop",
  path: "/",
  title: "Ember Runner",
  blurb: "One run, never made again. First come, first served, and one pair a person.",
  cents: 14_000,
  sizes: sizes("ember"),
};

export const RAFFLE: Product = {
  sale: "raffle",
  path: "/raffle",
  title: "Tide Runner",
  blurb: "Too few to race for, so we draw lots. One entry a person.",
  cents: 18_000,
  sizes: sizes("tide"),
};

export const PRODUCTS = [DROP, RAFFLE];

export function describe(sku: string): { name: string; product: Product } {
  for (const product of PRODUCTS) {
    const size = product.sizes[sku];
    if (size) return { name: `${product.title}, ${size}`, product };
  }
  throw new Error(`the catalogue has no SKU ${JSON.stringify(sku)}`);
}
