// Every request goes through here: it gets the key, and ends in its answer or in a `Failure`.

import { signal } from "@preact/signals";
import createClient, { defaultPathSerializer } from "openapi-fetch";
import { setServiceTime } from "../clock";
import type { Paths, Problem } from "./types";

const STORED_KEY = "flashstock-key";

export const apiKey = signal(sessionStorage.getItem(STORED_KEY) ?? "");
apiKey.subscribe((key) => {
  if (key) sessionStorage.setItem(STORED_KEY, key);
  else sessionStorage.removeItem(STORED_KEY);
});

/** Why a request got no result. Without a `problem`, the service itself said nothing. */
export class Failure extends Error {
  constructor(readonly problem?: Problem) {
    super(problem?.detail ?? "The service is not answering.");
  }

  /** Trying again may help. */
  get isPassing(): boolean {
    return !this.problem || this.problem.status >= 500;
  }

  /** A change may have been made all the same. */
  get leavesDoubt(): boolean {
    return !this.problem || this.problem.code === "outcome_unknown";
  }
}

/** One of the console's own. */
export const refusal = (detail: string): Failure => new Failure({ code: "invalid_request", status: 422, title: "", detail });

/** The answer to a retry whose first try had been applied. */
export class Replay extends Error {}

export const asFailure = (error: unknown): Failure => (error instanceof Failure ? error : new Failure());

/** With a slash at its end. A proxy may serve the console under a path. */
export const SERVICE_URL = new URL(".", location.href).href;

const client = createClient<Paths>({
  baseUrl: SERVICE_URL,
  cache: "no-store",
  pathSerializer(path, names) {
    // The browser would drop the name, and so call another route.
    if (Object.values(names).some((name) => name === "." || name === "..")) {
      throw refusal("A browser cannot address a name that is only one or two dots.");
    }
    return defaultPathSerializer(path, names);
  },
});
client.use({
  onRequest({ request }) {
    const key = apiKey.peek();
    if (key && !request.headers.has("Authorization")) request.headers.set("Authorization", `Bearer ${key}`);
    return request;
  },
});

export const { GET, POST, PATCH, DELETE } = client;

/** What a call answered, if it succeeded. */
export async function ok<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch((cause: unknown) => Promise.reject(asFailure(cause)));
  setServiceTime(Date.parse(response.headers.get("Date") ?? ""));
  if (response.headers.has("Idempotent-Replayed")) throw new Replay();
  if (response.ok) return data as T;
  // A proxy's error page does not say whether the service acted.
  const isOurs = response.headers.get("Content-Type") === "application/problem+json";
  throw new Failure(isOurs ? (error as Problem) : undefined);
}

/** Undefined if the service knows no such thing. */
export const ifFound = <T>(answer: Promise<T>): Promise<T | undefined> =>
  answer.catch((error: unknown) => {
    if (asFailure(error).isPassing) throw error;
    return undefined;
  });
