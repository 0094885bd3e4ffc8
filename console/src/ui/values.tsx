// Small things that many pages show: names, times, states and figures.

import type { ComponentChildren, VNode } from "preact";
import type { Order } from "../api/types";
import { serviceNow } from "../clock";
import { fromNow, moment, number } from "../format";
import { href } from "../route";
import { LABELS, type State, type Tone } from "../state/labels";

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

export const StatePill = ({ state }: { state: State }): VNode => <Pill tone={LABELS[state][0]}>{LABELS[state][1]}</Pill>;

export const BuyerOf = ({ order: { buyer, erased } }: { order: Order }): VNode =>
  erased ? <span class="muted">Erased</span> : <Link to="buyers" name={buyer} />;

export type Fact = [string, ComponentChildren] | false;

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
