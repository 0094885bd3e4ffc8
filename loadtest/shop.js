// The calls that a shop makes, for drop.js and raffle.js. It reads BASE_URL and ADMIN_KEY.
import { check, fail } from "k6";
import http from "k6/http";

const BASE_URL = __ENV.BASE_URL || "http://127.0.0.1:8080";

// A 409 is the service saying no, which most buyers in a drop will hear.
http.setResponseCallback(http.expectedStatuses(200, 201, 409));

export function send(method, path, body, idempotencyKey) {
  const headers = { "Content-Type": "application/json" };
  if (__ENV.ADMIN_KEY) headers.Authorization = `Bearer ${__ENV.ADMIN_KEY}`;
  if (idempotencyKey) headers["Idempotency-Key"] = idempotencyKey;
  // One name for all, or k6 would keep a time series per order.
  const params = { headers, tags: { name: method } };
  const response = http.request(method, BASE_URL + path, body && JSON.stringify(body), params);
  if (![200, 201, 409].includes(response.status)) {
    fail(`${method} ${path}: ${response.status} ${response.body || response.error}`);
  }
  return response.json();
}

export const act = (order, action, body) => send("POST", `/orders/${order.id}/${action}`, body);
export const page = (sale) => send("GET", `/sales/${sale}/stock`);
export const expect = (name, holds) => check(holds, { [name]: Boolean });

export function paidOrders(sale) {
  const orders = [];
  for (let after = ""; after !== null; ) {
    const found = send("GET", `/orders?sale=${sale}&status=confirmed&limit=1000${after}`);
    orders.push(...found.orders);
    after = found.next && `&after=${encodeURIComponent(found.next)}`;
  }
  return orders;
}
