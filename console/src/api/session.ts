// Whose key is in use, and what it may do.

import { signal } from "@preact/signals";
import { GET, ok, refusal } from "./client";
import type { Role, Schemas } from "./types";

const ROLES: Role[] = ["read", "shop", "admin"];

export const me = signal<Schemas["KeyHolder"] | undefined>(undefined);

/** Asks for the key in use, unless `request` has another. */
export async function whoHasTheKey(request: {
  signal?: AbortSignal;
  headers?: Record<string, string>;
}): Promise<Schemas["KeyHolder"]> {
  const caller = await ok(GET("/me", request));
  if (caller.role === "pass") throw refusal("That is a buyer's pass. The console needs a key.");
  return caller;
}

export const may = (needed: Role): boolean => ROLES.indexOf(me.value?.role ?? "read") >= ROLES.indexOf(needed);

export const ROLE_LIMITS: Record<Role, string | undefined> = {
  read: "This read key can look and export. Changing an order or an entry needs a shop key, and anything else an admin key.",
  shop: "This shop key can change orders and waitlist entries. Sales, SKUs, stock and erasure need an admin key.",
  admin: undefined,
};
