// The API's types, generated from /openapi.json, so a call that is not documented does not compile.

import type { components, operations, paths } from "openapi";

export type Schemas = components["schemas"];
export type Allocation = Schemas["Allocation"];
export type Draw = Schemas["Draw"];
export type Entry = Schemas["Entry"];
export type FeedEvent = Schemas["Event"];
export type Listing = Schemas["Listing"];
export type Order = Schemas["Order"];
export type Problem = Schemas["Problem"];
export type Role = Schemas["Role"];
export type Sale = Schemas["Sale"];
export type SaleStock = Schemas["SaleStock"];
export type Webhook = Schemas["Webhook"];

export interface Line {
  sku: string;
  quantity: number;
}

export type Query<Name extends keyof operations> = NonNullable<operations[Name]["parameters"]["query"]>;

export interface Strategy {
  strategy: string;
  kind: string;
  summary: string;
  faults: string[];
}

export type Stampede = Record<"supplied" | "sold" | "stock" | "oversold" | "undersold" | "elapsed_ms", number>;

interface Answers<T> {
  responses: { 200: { content: { "application/json": T } } };
}

/** The lab's routes are in docs/lab.md, and not in the OpenAPI document. */
export interface Paths extends paths {
  "/lab/strategies": { get: Answers<{ strategies: Strategy[] }> };
  "/lab/stampede": {
    get: Answers<{ running: boolean; answered: number }>;
    post: Answers<Stampede> & {
      requestBody: { content: { "application/json": { strategy: string; stock: number; buyers: number } } };
    };
  };
}
