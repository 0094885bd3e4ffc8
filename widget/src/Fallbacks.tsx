// What a buyer in line would take if their first choice is not to be had.

import type { JSX } from "preact";
import type { Words } from "./texts";
import type { Choice } from "./visit";

/** The service's limit. */
const MOST_CHOICES = 8;

/** It has a quantity of its own only if the shop made the entry so. */
export interface Fallback {
  sku: string;
  quantity?: number;
}

export function fallbacksOf([first, ...others]: Choice[]): Fallback[] {
  return others.map(({ sku, quantity }) => (quantity === first?.quantity ? { sku } : { sku, quantity }));
}

/** Leaves out those that the service would refuse: a SKU may come again only with a smaller quantity. */
export function usable(first: Choice, fallbacks: Fallback[]): Fallback[] {
  const units = ({ quantity }: Fallback): number => quantity ?? first.quantity;
  return fallbacks.filter((one, place) =>
    [first, ...fallbacks.slice(0, place)].every((earlier) => earlier.sku !== one.sku || units(earlier) > units(one)),
  );
}

interface Props {
  skus: string[];
  first: string;
  fallbacks: Fallback[];
  words: Words;
  onChange: (fallbacks: Fallback[]) => void;
}

/** A menu for each fallback, and an empty one for the next. */
export function Fallbacks({ skus, first, fallbacks, words, onChange }: Props): JSX.Element | null {
  const free = skus.filter((sku) => sku !== first && fallbacks.every((fallback) => fallback.sku !== sku));
  const hasRoom = free.length > 0 && 1 + fallbacks.length < MOST_CHOICES;
  const rows = hasRoom ? [...fallbacks, undefined] : fallbacks;
  if (rows.length === 0) return null;

  const name = (sku: string, row: Fallback | undefined): string =>
    sku === row?.sku && row.quantity ? words.say("line", { count: row.quantity, name: words.name(sku) }) : words.name(sku);
  return (
    <div class="fallbacks" role="group" aria-labelledby="fallbacks">
      <div class="caption" id="fallbacks">
        <span>{words.say("fallbacks")}</span> <span>{words.say("fallbacks_note")}</span>
      </div>
      {rows.map((row, place) => (
        <label key={place} class="menu">
          {words.say("fallback", { rank: place + 2 })}
          <select
            value={row?.sku ?? ""}
            onChange={({ currentTarget: { value: sku } }) => {
              onChange([...fallbacks.slice(0, place), ...(sku ? [{ sku }] : []), ...fallbacks.slice(place + 1)]);
            }}
          >
            <option value="">{words.say("no_fallback")}</option>
            {skus
              .filter((sku) => sku === row?.sku || free.includes(sku))
              .map((sku) => (
                <option key={sku} value={sku}>
                  {name(sku, row)}
                </option>
              ))}
          </select>
        </label>
      ))}
    </div>
  );
}
