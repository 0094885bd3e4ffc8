// Events, as sentences.

import type { ComponentChildren, VNode } from "preact";
import type { FeedEvent, Schemas } from "../api/types";
import { counted, duration, moment, number, quoted, signed, units } from "../format";
import { href } from "../route";
import { Link, Time } from "../ui/values";

const timeOr = (time: string | null, verb: string, none: string): string => (time ? `${verb} ${moment(time)}` : none);
const limitOf = (limit: number | null, per: string): string =>
  limit ? `limit ${number(limit)} per ${per}` : `no limit per ${per}`;

const RULES: Record<string, ((rules: Schemas["Rules"]) => string) | undefined> = {
  paused: ({ paused }) => (paused ? "paused" : "resumed"),
  archived: ({ archived }) => (archived ? "archived" : "restored"),
  starts_at: ({ starts_at }) => timeOr(starts_at, "opens", "opened at once"),
  ends_at: ({ ends_at }) => timeOr(ends_at, "ends", "no end"),
  presale_starts_at: ({ presale_starts_at }) => timeOr(presale_starts_at, "presale from", "no presale"),
  per_buyer_limit: ({ per_buyer_limit }) => limitOf(per_buyer_limit, "buyer"),
  per_order_limit: ({ per_order_limit }) => limitOf(per_order_limit, "order"),
  hold_seconds: ({ hold_seconds }) => (hold_seconds ? `a pass holds for ${duration(hold_seconds)}` : "no passes"),
  waitlist: ({ waitlist }) => (waitlist ? `waitlist with ${duration(waitlist.offer_seconds)} to pay` : "no waitlist"),
};

function skuChanges({ changed, sale, segments, archived }: Schemas["SkuUpdatedEvent"]): string {
  const said: Record<string, string> = {
    sale: sale ? `moved to ${quoted(sale)}` : "taken out of its sale",
    segments: counted(segments, "segment"),
    archived: archived ? "archived" : "restored",
  };
  return changed.map((field) => said[field]).join(", ") || "changed";
}

function what(event: FeedEvent): string {
  switch (event.type) {
    case "sku.created":
      return event.stock === null ? "created" : `created with ${counted(event.stock, "unit")}`;
    case "sku.updated":
      return skuChanges(event);
    case "stock.adjusted":
      return `stock ${signed(event.delta)}${event.shortfall ? `, shortfall ${number(event.shortfall)}` : ""}`;
    case "sale.created":
      return "created";
    case "sale.updated":
      return event.changed.map((rule) => RULES[rule]?.(event) ?? rule).join(", ") || "rules changed";
    case "sale.value_given":
      return `draw given the value ${quoted(event.public_value)}`;
    case "sale.drawn":
      return `drawn among ${counted(event.entrants ?? 0, "entry", "entries")}`;
    case "order.held":
      return `held ${units(event.items)} until ${moment(event.expires_at)}`;
    case "order.confirmed":
      return `${event.previous_status ? "confirmed" : "bought"} ${units(event.items)}${event.previous_status === "expired" ? ", after the hold had run out" : ""}`;
    case "order.extended":
      return `extended until ${moment(event.expires_at)}`;
    case "order.amended":
      return `changed from ${units(event.previous_items)} to ${units(event.items)}`;
    case "order.cancelled":
      return `cancelled ${units(event.items)}`;
    case "order.expired":
      return `ran out, and gave back ${units(event.items)}`;
    case "order.returned":
      return `returned ${units(event.items)}`;
    case "allocation.created":
      return `set aside ${units(event.items)}`;
    case "allocation.released":
      return `released ${units(event.items) || "with nothing left"}`;
    case "entry.joined":
      return `joined the waitlist for ${units([event])}`;
    case "entry.changed":
      return `now waits for ${units([event])}, not ${number(event.previous_quantity)} × ${event.previous_sku}`;
    case "entry.offered":
      return `was offered ${units([event])}`;
    case "entry.bought":
      return `took up the offer of ${units([event])}`;
    case "entry.lapsed":
      return `let the offer of ${units([event])} run out`;
    case "entry.cancelled":
      return "left the waitlist";
    case "entry.closed":
      return "was still waiting when the sale ended";
    case "buyer.erased":
      return `A buyer was erased from ${counted(event.orders, "order")} and ${counted(event.entries, "entry", "entries")}`;
  }
}

function subject(event: FeedEvent): ComponentChildren {
  if ("entry_id" in event)
    return event.buyer ? (
      <>
        <Link to="buyers" name={event.buyer} />{" "}
      </>
    ) : (
      "An erased buyer "
    );
  if ("order_id" in event)
    return (
      <>
        <a href={href("orders", event.order_id)}>
          {event.buyer ? (
            <>
              Order of <bdi>{event.buyer}</bdi>
            </>
          ) : (
            "An order"
          )}
        </a>
        :{" "}
      </>
    );
  if ("sku" in event)
    return (
      <>
        <Link to="skus" name={event.sku} />:{" "}
      </>
    );
  if ("sale" in event)
    return (
      <>
        <Link to="sales" name={event.sale} />:{" "}
      </>
    );
  return (
    "allocation" in event && (
      <>
        <Link to="allocations" name={event.allocation} />:{" "}
      </>
    )
  );
}

/** `ofOrder` leaves out the order that they are all about. */
export const Events = ({ events, ofOrder }: { events: FeedEvent[]; ofOrder?: boolean }): VNode =>
  events.length === 0 ? (
    <p class="empty">Nothing has happened yet.</p>
  ) : (
    <ol class="events">
      {events.map((event) => (
        <li key={event.id}>
          <p>
            {!(ofOrder && event.type.startsWith("order.")) && subject(event)}
            <bdi>
              {what(event)}
              {"reason" in event && event.reason && ` (${event.reason})`}
            </bdi>
          </p>
          <p class="hint">
            <Time at={event.at} />
            {event.actor && event.actor !== "anonymous" && (
              <>
                {" "}
                · by <bdi>{event.actor}</bdi>
              </>
            )}
          </p>
        </li>
      ))}
    </ol>
  );
