// Plain names for the generated types, and what each route takes and gives.

import type { components, paths } from "./openapi";

export type Schemas = components["schemas"];
export type Code = Schemas["Code"];
export type Entry = Schemas["Entry"];
export type FeedEvent = Schemas["Event"];
export type Line = Schemas["Line"];
export type Order = Schemas["Order"];
export type Problem = Schemas["Problem"];

type Method = "get" | "post" | "patch" | "delete";

/** A method and a path as the reference prints them, such as `POST /orders/{id}/confirm`. */
export type Route = {
  [P in keyof paths]: { [M in Method]: paths[P][M] extends object ? `${Uppercase<M>} ${P}` : never }[Method];
}[keyof paths];

type Operation<R extends Route> = R extends `${infer M} ${infer P extends keyof paths}` ? paths[P][Lowercase<M> & Method] : never;
type Json<T> = T extends { content: { "application/json": infer Value } } ? Value : never;
type Success<ByStatus> = 204 extends keyof ByStatus ? undefined : Json<ByStatus[keyof ByStatus]>;

export type Query<R extends Route> = Operation<R> extends { parameters: { query?: infer Fields } } ? NonNullable<Fields> : never;
export type Body<R extends Route> = Operation<R> extends { requestBody?: infer Request } ? Json<Request> : never;
export type Answer<R extends Route> = Operation<R> extends { responses: infer ByStatus } ? Success<ByStatus> : never;

export type Input<R extends Route> = { query?: Query<R> } & (Operation<R> extends { parameters: { path: infer Names } }
  ? { path: Names }
  : { path?: never }) &
  (Operation<R> extends { requestBody: object } ? { body: Body<R> } : { body?: Body<R> });

/** The routes whose answers come in pages. */
export type PagedRoute = Exclude<{ [R in Route]: "next" extends keyof Answer<R> ? R : never }[Route], "GET /events">;
