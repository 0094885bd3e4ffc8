// Events, as sentences.

import type { ComponentChildren, VNode } from "preact";
import type { FeedEvent, Line, Schemas } from "../api/types";
import { choices, counted, duration, listed, moment, number, quoted, signed, units } from "../format";
import { href } from "../route";
import { Link, Time } from "../ui/values";

const timeOr = (time: string | null, verb: string, none: string): string => (time ? `${verb} ${moment(time)}` : none);
const limitOf = (limit: number | null, per: string): string =>
  limit ? `limit ${number(limit)} per ${per}` : `no limit per ${per}`;

const RULES: Record<string, ((rules: Schemas["Rules"]) => string) | undefined> = {
  paused: ({ paused }) => (paused ? "paused" : "resumed"),
  archived: ({ archived }) => (archived ? "archived" : "restored"),
  starts_at: ({ starts_at }) => timeOr(starts_at, "opens", "no opening time"),
  ends_at: ({ ends_at }) => timeOr(ends_at, "ends", "no end"),
  presale_starts_at: ({ presale_starts_at }) => timeOr(presale_starts_at, "presale from", "no presale"),
  per_buyer_limit: ({ per_buyer_limit }) => limitOf(per_buyer_limit, "buyer"),
  per_order_limit: ({ per_order_limit }) => limitOf(per_order_limit, "order"),
  hold_seconds: ({ hold_seconds }) => (hold_seconds ? `a pass holds for ${duration(hold_seconds)}` : "no passes"),
  waitlist: ({ waitlist }) => (waitlist ? `new waitlist rules, with ${duration(waitlist.offer_seconds)} to pay` : "no waitlist"),
};

function skuChanges({ changed, sale, segments, archived, part_only }: Schemas["SkuUpdatedEvent"]): string {
  const said: Record<string, string> = {
    sale: sale ? `moved to ${quoted(sale)}` : "taken out of its sale",
    segments: counted(segments, "segment"),
    archived: archived ? "archived" : "restored",
    part_only: part_only ? "made a part only" : "no longer a part only",
  };
  return changed.map((field) => said[field]).join(", ") || "changed";
}

function exchange({
  items,
  previous_items,
  transferred,
  previous_buyer,
  buyer,
  written_off,
}: Schemas["OrderExchangedEvent"]): string {
  const from = previous_buyer ? ` from ${quoted(previous_buyer)}` : "";
  const parts = [
    JSON.stringify(items) !== JSON.stringify(previous_items) && `exchanged ${units(previous_items)} for ${units(items)}`,
    written_off && "wrote off what came back",
    transferred && `transferred${from} to ${buyer ? quoted(buyer) : "a buyer who has been erased"}`,
  ];
  return parts.filter(Boolean).join(", and ");
}

function allocationChanges({ items, previous_items, release_at }: Schemas["AllocationChangedEvent"]): string {
  if (items.length === 1) return `resized from ${units(previous_items)} to ${units(items)}`;
  if (items.length > 1) return `resized in ${listed(items.map(({ sku }) => sku))}`;
  return timeOr(release_at, "to be released", "no longer released by itself");
}

const wishes = (entry: Line & { choices?: Line[] | null }): string => choices(entry.choices ?? [entry]);

function what(event: FeedEvent): string {
  switch (event.type) {
    case "sku.created":
      return event.stock === null ? "created" : `created with ${counted(event.stock, "unit")}`;
    case "sku.updated":
      return skuChanges(event);
    case "sku.deleted":
      return `The SKU ${quoted(event.sku)} was deleted`;
    case "sale.deleted":
      return `The sale ${quoted(event.sale)} was deleted`;
    case "allocation.deleted":
      return `The allocation ${quoted(event.allocation)} was deleted`;
    case "stock.adjusted":
      return `stock ${signed(event.delta)}${event.shortfall ? `, shortfall ${number(event.shortfall)}` : ""}`;
    case "sale.created":
      return "created";
    case "sale.updated":
      return event.changed.map((rule) => RULES[rule]?.(event) ?? rule).join(", ") || "rules changed";
    case "sale.cancelled":
      return "cancelled";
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
      return `returned ${event.written_off ? "and wrote off " : ""}${units(event.items)}`;
    case "order.exchanged":
      return exchange(event);
    case "allocation.created":
      return `set aside ${event.items.length === 1 ? units(event.items) : `units of ${listed(event.items.map(({ sku }) => sku))}`}`;
    case "allocation.changed":
      return allocationChanges(event);
    case "allocation.released":
      return `released${event.items.length === 0 ? ", with nothing left" : ""}`;
    case "entry.joined":
      return `joined the waitlist for ${wishes(event)}`;
    case "entry.changed":
      return `now waits for ${wishes(event)}`;
    case "entry.saving":
      return `has units of ${event.saved_sku} saved for them until ${moment(event.saved_until)}`;
    case "entry.offered":
      return `was offered ${units([event])}`;
    case "entry.bought":
      return `took up the offer of ${units([event])}`;
    case "entry.lapsed":
      return `let the offer of ${units([event])} run out`;
    case "entry.cancelled":
      return "left the waitlist";
    case "entry.closed":
      return event.order_id ? "lost their offer when the sale was cancelled" : "was still waiting when the list closed";
    case "buyer.erased":
      return `A buyer was erased from ${counted(event.orders, "order")} and ${counted(event.entries, "entry", "entries")}`;
  }
}

function subject(event: FeedEvent): ComponentChildren {
  if (event.type.endsWith(".deleted")) return null;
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
