// A checkout through the types that openapi-typescript makes.

import assert from "node:assert/strict";
import type { components, paths } from "openapi";
import createClient from "openapi-fetch";

const { GET, POST } = createClient<paths>({ baseUrl: process.env.BASE_URL });

const wanted: components["schemas"]["NewOrder"] = { sku: "sneaker", buyer: 17, hold_seconds: 600 };
const hold = await POST("/orders", { body: wanted, params: { header: { "Idempotency-Key": "typescript-1" } } });
assert(hold.data?.status === "held");
const params = { path: { id: hold.data.id } };

const refused = await POST("/orders/{id}/amend", { params, body: { items: [{ sku: "sneaker", quantity: 999 }] } });
assert(refused.error?.code === "insufficient_stock");
await POST("/orders/{id}/amend", { params, body: { items: [{ sku: "sneaker", quantity: 2 }] } });

const paid = await POST("/orders/{id}/confirm", { params });
assert(paid.data?.status === "confirmed");
assert.deepEqual(
  paid.data.items.map(({ sku, quantity }) => [sku.toUpperCase(), quantity]),
  [["SNEAKER", 2]],
);

const amended = (await GET("/orders/{id}/events", { params })).data?.events[1];
assert(amended?.type === "order.amended");
assert.equal(amended.previous_items[0]?.quantity, 1);
