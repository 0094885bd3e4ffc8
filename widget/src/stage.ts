// What the facts mean for the buyer. It makes no request, and reads no clock.

import type { Schemas } from "./service";

export type Sale = Schemas["SaleStock"];
export type Me = Schemas["PassHolder"];
export type Hold = Me["holds"][number];
export type State = Schemas["State"];

export interface Facts {
  /** Null if there is no such sale. */
  sale?: Sale | null;
  pass: "none" | "unchecked" | "good" | "refused";
  me?: Me;
  /** Of the buyer's waiting entry. */
  standing?: Schemas["Standing"];
  /** Their last hold ended unpaid. */
  lapsed: boolean;
}

export type Stage =
  | State
  | "loading"
  | "missing"
  | "draw_open"
  | "entered"
  | "drawing"
  | "waiting"
  | "passed_over"
  | "lost"
  | "offered"
  | "held"
  | "paying"
  | "bought"
  | "lapsed";

const hasCome = (time: string | null | undefined, now: number): boolean => !!time && Date.parse(time) <= now;

/** When this buyer may start to buy. */
export function opensAt(sale: Sale, me: Me | undefined): string | null {
  return (me?.presale && sale.presale_starts_at) || sale.starts_at;
}

/** The sale opens and ends by the clock, so the crowd need not ask at that moment. */
export function stateOf(stock: Schemas["Stock"], sale: Sale, me: Me | undefined, now: number): State {
  if (hasCome(sale.ends_at, now)) return "ended";
  if (stock.state !== "upcoming" || !hasCome(opensAt(sale, me), now)) return stock.state;
  if (stock.stock > 0) return "on_sale";
  return stock.held > 0 ? "all_held" : "sold_out";
}

export function saleState(sale: Sale, me: Me | undefined, now: number): State {
  const states = sale.skus.map((stock) => stateOf(stock, sale, me, now));
  const first = (["on_sale", "all_held", "upcoming", "paused", "sold_out", "ended"] as const).find((state) =>
    states.includes(state),
  );
  return first ?? "upcoming";
}

export function openHold(me: Me | undefined, now: number): Hold | undefined {
  return me?.holds.find((hold) => !hasCome(hold.expires_at, now));
}

export function boughtUnits(me: Me): number {
  return me.holds.flatMap((hold) => hold.items).reduce((units, { quantity }) => units - quantity, me.units);
}

export function stageOf({ sale, pass, me, standing, lapsed }: Facts, now: number): Stage {
  if (sale === null) return "missing";
  if (!sale || pass === "unchecked") return "loading";
  const state = saleState(sale, me, now);
  const isBeforeOpening = !!sale.starts_at && !hasCome(sale.starts_at, now);

  const hold = openHold(me, now);
  if (hold?.in_payment) return "paying";
  if (hold) return hold.entry_id ? "offered" : "held";
  if (me?.holds.length) return "lapsed";

  if (me?.entry?.status === "waiting" && state !== "ended") {
    if (isBeforeOpening) return "entered";
    if (!standing?.position) return "drawing";
    return standing.state === "sold_out" ? "passed_over" : "waiting";
  }
  if (lapsed && me?.remaining !== 0) return "lapsed";
  if (me && boughtUnits(me) > 0) return "bought";
  if (me?.entry?.status === "lapsed" || me?.entry?.status === "offered") return "lapsed";
  if (me?.entry?.status === "closed" || me?.entry?.status === "waiting") return "lost";
  return sale.waitlist && state === "upcoming" ? "draw_open" : state;
}
