// Reads what was typed into a form, and says what is wrong with it.

import type { Line } from "../api/types";
import { serviceNow } from "../clock";
import { moment, number } from "../format";

export type Values = Record<string, string | undefined>;

export const MOST_UNITS = 1e12;
export const MOST_IN_ORDER = 1e6;
export const MOST_COUNTED = 1000;

export class Mistake extends Error {
  constructor(
    readonly field: string,
    text: string,
  ) {
    super(text);
  }
}

export function valuesOf(form: HTMLFormElement): Values {
  return Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, typeof value === "string" ? value : value.name]),
  );
}

export class Reader {
  /** What is allowed, but is more likely a slip. The form asks before it goes on. */
  readonly queries: Mistake[] = [];
  private readonly values: Values;

  constructor(
    private readonly form: HTMLFormElement,
    private readonly initial: Values,
  ) {
    this.values = valuesOf(form);
  }

  isChanged = (name: string): boolean => (this.values[name] ?? "") !== (this.initial[name] ?? "");
  isChecked = (name: string): boolean => this.values[name] !== undefined;

  /** The name of something that exists, which is matched exactly, spaces and all. */
  exact(name: string): string | undefined {
    return this.values[name]?.trim() ? this.values[name] : undefined;
  }

  text = (name: string): string | undefined => this.exact(name)?.trim();

  /** A name that may be new. It must be one that a page's address can hold. */
  newName(name: string): string | undefined {
    const text = this.text(name);
    if (text === "." || text === "..") throw new Mistake(name, "A name cannot be just one or two dots.");
    return text;
  }

  required<T>(name: string, value: T | undefined): T {
    if (value === undefined) throw new Mistake(name, "Fill this in.");
    return value;
  }

  whole(name: string, least: number, most: number): number | undefined {
    const text = this.text(name)?.replace(/\s/g, "").replace("−", "-");
    if (text === undefined) return undefined;
    if (!/^[+-]?\d+$/.test(text)) throw new Mistake(name, "Type a whole number, with no commas or points.");
    if (+text < least || +text > most) throw new Mistake(name, `This must be from ${number(least)} to ${number(most)}.`);
    return +text;
  }

  count = (name: string, least: number, most: number): number => this.required(name, this.whole(name, least, most));

  /** From a field of minutes. */
  seconds(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const seconds = /^\d*([.,]\d\d?)?$/.test(text) ? Math.round(+text.replace(",", ".") * 60) : NaN;
    if (!(seconds >= 1 && seconds <= 86_400)) throw new Mistake(name, "Type a number of minutes, up to 1440, which is a day.");
    return seconds;
  }

  time(name: string): string | undefined {
    // Half of a time reads as none, and a sale with no opening is on sale at once.
    if (this.input(name)?.validity.badInput) throw new Mistake(name, "Give both the date and the time, or clear both.");
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!/^2\d{3}-/.test(text)) throw new Mistake(name, `The year is ${parseInt(text)}. Type all four of its digits.`);
    return new Date(text).toISOString();
  }

  /** `effect` says what a time that has passed would do. */
  comingTime(name: string, effect: string): string | undefined {
    const time = this.time(name);
    if (time && this.isChanged(name) && Date.parse(time) <= serviceNow()) {
      this.queries.push(new Mistake(name, `${moment(time)} has passed, so ${effect}.`));
    }
    return time;
  }

  /** The numbers of a list's rows. */
  rows(): string[] {
    return Object.keys(this.values).flatMap((name) => /^sku\.(\d+)$/.exec(name)?.[1] ?? []);
  }

  /** A row that was not touched is left out. */
  lines(least = 1, most = MOST_IN_ORDER): Line[] {
    return this.rows().flatMap((row) => {
      const name = `sku.${row}`;
      const units = `quantity.${row}`;
      const sku = this.exact(name);
      if (!sku && (this.text(units) ?? "1") !== "1") throw new Mistake(name, "Name the SKU, or remove this line.");
      return sku ? [{ sku, quantity: this.count(units, least, most) }] : [];
    });
  }

  someLines(least?: number, most?: number): Line[] {
    const lines = this.lines(least, most);
    if (lines.length === 0) throw new Mistake("items", "Name at least one SKU.");
    return lines;
  }

  file(name: string): File {
    const file = this.input(name)?.files?.[0];
    if (!file) throw new Mistake(name, "Choose a file.");
    return file;
  }

  private input(name: string): HTMLInputElement | undefined {
    const element = this.form.elements.namedItem(name);
    return element instanceof HTMLInputElement ? element : undefined;
  }
}
