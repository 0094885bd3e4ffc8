// Small things that many pages show: names, times, states and figures.

import type { ComponentChildren, VNode } from "preact";
import type { Entry, Listing, Order, Sale } from "../api/types";
import { serviceNow } from "../clock";
import { fromNow, moment, number } from "../format";
import { href } from "../route";

export type Tone = "good" | "warn" | "bad" | "plain" | "accent";

export const Pill = ({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode => (
  <span class={`pill ${tone}`}>{children}</span>
);

export const Link = ({
  to,
  name,
}: {
  to: "sales" | "skus" | "buyers" | "allocations";
  name: string | null | undefined;
}): VNode =>
  name ? (
    <a href={href(to, name)}>
      <bdi>{name}</bdi>
    </a>
  ) : (
    <span class="muted">None</span>
  );

export const OrderLink = ({ id }: { id: string }): VNode => (
  <a class="id" href={href("orders", id)}>
    {id}
  </a>
);

export const Time = ({ at }: { at: string }): VNode => <time dateTime={at}>{moment(at)}</time>;

export const Due = ({ at }: { at: string }): VNode => (
  <>
    <Time at={at} /> <span class="muted">({fromNow(at, serviceNow())})</span>
  </>
);

type State = Listing["state"] | Order["status"] | Entry["status"] | "open" | "presale" | "archived" | "released";

const STATES: Record<State, [Tone, string]> = {
  on_sale: ["good", "On sale"],
  open: ["good", "Open"],
  upcoming: ["accent", "Upcoming"],
  presale: ["accent", "Presale"],
  paused: ["warn", "Paused"],
  all_held: ["warn", "All held"],
  sold_out: ["plain", "Sold out"],
  ended: ["plain", "Ended"],
  archived: ["plain", "Archived"],
  released: ["plain", "Released"],
  held: ["warn", "Held"],
  confirmed: ["good", "Confirmed"],
  cancelled: ["plain", "Cancelled"],
  expired: ["plain", "Expired"],
  waiting: ["accent", "Waiting"],
  offered: ["warn", "Offered"],
  bought: ["good", "Bought"],
  lapsed: ["plain", "Lapsed"],
  closed: ["plain", "Closed"],
};

export const StatePill = ({ state }: { state: State }): VNode => <Pill tone={STATES[state][0]}>{STATES[state][1]}</Pill>;

export const titles = <T extends State>(...states: T[]): Record<T, string> =>
  Object.fromEntries(states.map((state) => [state, STATES[state][1]])) as Record<T, string>;

export const hasPassed = (time: string | null): boolean => time !== null && Date.parse(time) <= serviceNow();

export function stateOf(sale: Sale): State {
  if (sale.archived) return "archived";
  if (hasPassed(sale.ends_at)) return "ended";
  if (sale.paused) return "paused";
  if (sale.starts_at === null || hasPassed(sale.starts_at)) return "open";
  return hasPassed(sale.presale_starts_at) ? "presale" : "upcoming";
}

type Fact = [string, ComponentChildren] | false;

export const Facts = ({ facts }: { facts: Fact[] }): VNode => (
  <dl class="facts">
    {facts.map(
      (fact) =>
        fact && (
          <div key={fact[0]}>
            <dt>{fact[0]}</dt>
            <dd>{fact[1]}</dd>
          </div>
        ),
    )}
  </dl>
);

/** A title, a value, and the colour that stands for it in charts. */
export const Figures = ({ figures }: { figures: ([string, number, string?] | false)[] }): VNode => (
  <dl class="figures">
    {figures.map(
      (figure) =>
        figure && (
          <div key={figure[0]}>
            <dt class={figure[2] && `key ${figure[2]}`}>{figure[0]}</dt>
            <dd>{number(figure[1])}</dd>
          </div>
        ),
    )}
  </dl>
);
