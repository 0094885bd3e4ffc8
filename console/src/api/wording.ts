// The service's own texts are for programmers. This puts their names and times in the console's words.

import { moment, quoted } from "../format";

const NAMES: Record<string, string | undefined> = {
  starts_at: "the opening time",
  ends_at: "the end",
  presale_starts_at: "the presale's start",
  per_buyer_limit: "the limit per buyer",
  per_order_limit: "the limit per order",
  hold_seconds: "the length of a hold",
  offer_seconds: "the time to pay",
  save_seconds: "the time for which units are saved",
  max_offers: "the number of open offers",
  wait_for_value: "whether the draw takes a public value",
  public_value: "the public value",
  release_at: "the time of release",
  expected_stock: "your count",
  counts_as: "what it counts as",
  part_only: "“Part only”",
  waitlist: "the waitlist",
  webhook_timeout_ms: "the time allowed",
};

/** The API puts names between backticks. What is inside them may be a user's text, so nothing else is sought there. */
const TO_REWORD = /`([^`]*)`|(\d{4}-\d\d-\d\dT[\d:.]+Z)| \(os error \d+\)/g;

export function reworded(text: string): string {
  return text.replace(TO_REWORD, (_, name: string | undefined, time: string | undefined) => {
    if (name !== undefined) return (Object.hasOwn(NAMES, name) ? NAMES[name] : undefined) ?? quoted(name);
    return time ? moment(time) : "";
  });
}

export function sentence(detail: string): string {
  const text = reworded(detail);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;
}
