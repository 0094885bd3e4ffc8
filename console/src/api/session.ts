// Whose key is in use, and what it may do.

import { signal } from "@preact/signals";
import type { Role, Schemas } from "./types";

const ROLES: Role[] = ["read", "shop", "admin"];

export const me = signal<Schemas["Me"] | undefined>(undefined);

export const may = (needed: Role): boolean => ROLES.indexOf(me.value?.role ?? "read") >= ROLES.indexOf(needed);

export const ROLE_LIMITS: Record<Role, string | undefined> = {
  read: "This read key can look and export. Changing an order or an entry needs a shop key, and anything else an admin key.",
  shop: "This shop key can change orders and waitlist entries. Sales, SKUs, stock and erasure need an admin key.",
  admin: undefined,
};
