// The address after the `#`: the page, and its filters.

import { signal } from "@preact/signals";

interface Route {
  path: string[];
  query: URLSearchParams;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    // A pasted link may be cut short. The page then says that it knows no such name.
    return part;
  }
}

function current(): Route {
  const [path = "", ...query] = location.hash.slice(2).split("?");
  return { path: path.split("/").map(decoded), query: new URLSearchParams(query.join("?")) };
}

export const route = signal(current());
addEventListener("hashchange", () => (route.value = current()));

export const href = (...path: string[]): string => `#/${path.map(encodeURIComponent).join("/")}`;

export function go(address: string): void {
  location.hash = address;
}

export const param = (name: string): string | undefined => route.value.query.get(name) ?? undefined;

/** Each value of a list is set. Filters replace the present address, so that Back leaves the page. */
export function setParams(changes: Record<string, string | string[] | undefined>, how: "push" | "replace"): void {
  const { path, query } = current();
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of [values ?? []].flat()) if (value) query.append(name, value);
  }
  history[`${how}State`](null, "", href(...path) + (query.size ? `?${query.toString()}` : ""));
  route.value = current();
}
