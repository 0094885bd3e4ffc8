import { Webhook } from "standardwebhooks";
import type { FeedEvent, Schemas } from "./types";

export { WebhookVerificationError } from "standardwebhooks";

/** As `fetch` or `node:http` gives them. */
type AnyHeaders = { get(name: string): string | null } | Record<string, string | string[] | undefined>;

/**
 * Gives the events of a delivery. `body` is the bytes as they came, not parsed JSON.
 * Throws `WebhookVerificationError` if the signature is wrong, or more than five minutes old.
 */
export function verifyWebhook(secret: string, body: string | Uint8Array, headers: AnyHeaders): FeedEvent[] {
  const header = (name: string): string =>
    (typeof headers.get === "function" ? headers.get(name) : (headers as Record<string, string | undefined>)[name]) ?? "";
  const signed = Object.fromEntries(["webhook-id", "webhook-timestamp", "webhook-signature"].map((name) => [name, header(name)]));
  return (new Webhook(secret).verify(body, signed) as Schemas["WebhookBody"]).data;
}
