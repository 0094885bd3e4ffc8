// Numbers, times and names as people read them.

import type { Line } from "./api/types";

const NUMBER = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });
const SHORT_NUMBER = new Intl.NumberFormat(undefined, { notation: "compact" });
const CLOCK = { hour: "2-digit", minute: "2-digit", second: "2-digit", timeZoneName: "short" } as const;
const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, CLOCK);
const MOMENT = new Intl.DateTimeFormat(undefined, { year: "numeric", month: "short", day: "numeric", ...CLOCK });
const UNITS = [
  ["year", 31_557_600],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export const ZONE = MOMENT.resolvedOptions().timeZone;

export const number = (value: number): string => NUMBER.format(value);
export const shortNumber = (value: number): string => SHORT_NUMBER.format(value);
export const signed = (value: number): string => `${value < 0 ? "−" : "+"}${number(Math.abs(value))}`;
export const counted = (count: number, one: string, many = `${one}s`): string => `${number(count)} ${count === 1 ? one : many}`;
export const quoted = (name: string): string => `“${name}”`;

export const moment = (time: string | number): string => MOMENT.format(new Date(time));
export const timeOfDay = (time: string | number): string => TIME_OF_DAY.format(new Date(time));

export function duration(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["second", 1];
  return counted(Math.round(seconds / size), unit);
}

export function fromNow(time: string | number, now: number): string {
  const seconds = (new Date(time).getTime() - now) / 1000;
  return seconds < 0 ? `${duration(-seconds)} ago` : `in ${duration(seconds)}`;
}

/** As a `datetime-local` field holds it. */
export function localInput(time: string | null | undefined): string {
  const date = new Date(time ?? NaN);
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The first few, and how many more there are. */
export function listed(texts: string[]): string {
  const shown = texts.slice(0, 3).join(", ");
  return texts.length > 3 ? `${shown} and ${number(texts.length - 3)} more` : shown;
}

const line = ({ sku, quantity }: Line): string => `${number(quantity)} × ${sku}`;

export const units = (lines: Line[]): string => listed(lines.map(line));

/** An entry's wishes, best first. */
export const choices = (lines: Line[]): string => lines.map(line).join(", or else ");
