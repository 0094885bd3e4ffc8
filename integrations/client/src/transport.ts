// Sends one request, and repeats it for as long as that is safe and may help.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { KEYED_ROUTES } from "./openapi";
import { FlashstockError, type Result } from "./result";
import type { Problem, Route } from "./types";

export interface Patience {
  /** How long one try may take. 10,000 by default. */
  timeoutMs?: number;
  /** No new try starts later than this after the first. 15,000 by default; 0 means one try. */
  retryForMs?: number;
}

export interface Connection extends Patience {
  /** The service's address, such as `http://127.0.0.1:8080`. */
  url: string;
  /** A key of the service. `flashstock dev` needs none. */
  key?: string;
}

export interface CallOptions extends Patience {
  /** Names the change, so that it is made once even if your process dies and asks again. Random by default. */
  idempotencyKey?: string;
}

export interface Request extends CallOptions {
  path?: Record<string, unknown>;
  query?: Record<string, unknown>;
  body?: unknown;
}

interface Failure {
  reason: string;
  /** Whether another try could end otherwise. */
  passing: boolean;
  mayBeWritten: boolean;
  problem?: Problem;
  retryAfterMs?: number;
  cause?: unknown;
}

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/**
 * These take no key, since a repeat changes nothing more.
 * A DELETE is not among them: its repeat would be a 404, or would delete what has taken the name meanwhile.
 */
const REPEATABLE_ROUTES: readonly Route[] = [
  "POST /orders/{id}/confirm",
  "POST /orders/{id}/cancel",
  "POST /orders/{id}/extend",
  "POST /sales/{sale}/entries",
  "POST /entries/{id}/cancel",
  "POST /sales/{sale}/draw",
  "POST /sales/{sale}/cancel",
  "POST /allocations/{allocation}/release",
  "POST /buyers/{buyer}/erase",
  "POST /webhooks/{name}/retry",
  "PATCH /entries/{id}",
  "PATCH /sales/{sale}",
  "PATCH /skus/{sku}",
];

export async function send(connection: Connection, route: Route, request: Request): Promise<Result<unknown>> {
  const [method, template] = route.split(" ") as [string, string];
  const isKeyed = KEYED_ROUTES.some((keyed) => keyed === route);
  const isRepeatable = method === "GET" || isKeyed || REPEATABLE_ROUTES.includes(route);
  const idempotencyKey = isKeyed ? (request.idempotencyKey ?? randomUUID()) : undefined;

  const url = address(connection.url, template, request);
  const body = request.body === undefined ? undefined : JSON.stringify(request.body);
  const headers = new Headers();
  if (connection.key) headers.set("Authorization", `Bearer ${connection.key}`);
  if (idempotencyKey !== undefined) headers.set("Idempotency-Key", idempotencyKey);
  if (body) headers.set("Content-Type", "application/json");

  const timeoutMs = request.timeoutMs ?? connection.timeoutMs ?? 10_000;
  const lastStart = performance.now() + (request.retryForMs ?? connection.retryForMs ?? 15_000);
  let outcomeUnknown = false;
  for (let tries = 0; ; tries++) {
    const answer = await tryOnce(url, { method, headers, body, redirect: "manual", signal: AbortSignal.timeout(timeoutMs) });
    if ("ok" in answer) return answer;

    outcomeUnknown ||= answer.mayBeWritten && method !== "GET";
    // The random part keeps callers that were turned away together from coming back together.
    const pauseMs = (answer.retryAfterMs ?? 0) + Math.random() * Math.min(FIRST_PAUSE_MS * 2 ** tries, LONGEST_PAUSE_MS);
    if (!answer.passing || (outcomeUnknown && !isRepeatable) || performance.now() + pauseMs > lastStart) {
      const message = `${route} failed: ${answer.reason}${outcomeUnknown ? ". The change may have been made." : ""}`;
      throw new FlashstockError(message, { problem: answer.problem, cause: answer.cause, outcomeUnknown, idempotencyKey });
    }
    await sleep(pauseMs);
  }
}

function address(base: string, template: string, { path = {}, query = {} }: Request): URL {
  const filled = template.replace(/\{(\w+)\}/g, (_, field: string) => {
    const name = String(path[field]);
    // A URL would resolve these away, and the request would reach another route.
    if (["", ".", ".."].includes(name)) throw new FlashstockError(`\`${field}\` cannot be "${name}" in a path`);
    return encodeURIComponent(name);
  });
  const url = new URL(base.replace(/\/$/, "") + filled);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null) url.searchParams.set(name, (value as string | number | boolean).toString());
  }
  return url;
}

async function tryOnce(url: URL, init: RequestInit): Promise<Result<unknown> | Failure> {
  let response: Response;
  let body: unknown;
  try {
    response = await fetch(url, init);
    body = response.headers.get("Content-Type")?.includes("json") ? await response.json() : await response.text();
  } catch (cause) {
    const { message, code } = ((cause as Error).cause ?? cause) as NodeJS.ErrnoException;
    return { reason: `no answer from ${url.origin} (${message})`, passing: true, mayBeWritten: code !== "ECONNREFUSED", cause };
  }
  if (response.ok) return { ok: true, value: response.status === 204 ? undefined : body };

  const { status, headers } = response;
  const retryAfterMs = delayMs(headers.get("Retry-After"));
  if (headers.get("Content-Type") !== "application/problem+json") {
    // A proxy's own error does not say whether the service got the request.
    const reason = `${url.origin} answered ${status}, and not as flashstock does`;
    return { reason, passing: status >= 500 || status === 429, mayBeWritten: status >= 500, retryAfterMs };
  }
  const problem = body as Problem;
  if (status === 409 || status === 422 || (status === 404 && problem.code !== "not_found"))
    return { ok: false, refusal: problem };
  const reason = `${problem.code}: ${problem.detail}`;
  return {
    reason,
    passing: status === 503 || status === 429,
    mayBeWritten: problem.code === "outcome_unknown",
    problem,
    retryAfterMs,
  };
}

/** `Retry-After` is a number of seconds or a date. */
function delayMs(retryAfter: string | null): number {
  const ms = /^\d+$/.test(retryAfter ?? "") ? Number(retryAfter) * 1000 : Date.parse(retryAfter ?? "") - Date.now();
  return ms > 0 ? ms : 0;
}
