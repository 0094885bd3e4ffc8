// What looks wrong in a sale that has yet to sell anything, and what it lacks for buyers' browsers.

import type { Listing, Sale, SaleStock, Schemas, Webhook } from "../api/types";
import { hasPassed } from "../clock";
import { listed, number, quoted } from "../format";
import { isOver } from "./sale";
import { webhookTrouble } from "./webhook";

export function isAboutToOpen(sale: Sale, { sold, held, allocated }: Schemas["Totals"]): boolean {
  if (isOver(sale)) return false;
  const opensLater = sale.starts_at !== null && !hasPassed(sale.starts_at);
  return opensLater || sold + held - allocated === 0;
}

interface Facts {
  sale: Sale;
  shelf: SaleStock;
  skus: Listing[];
  webhooks: Webhook[];
}

export function worries({ sale, shelf, skus, webhooks }: Facts): string[] {
  const { starts_at, paused, waitlist, per_buyer_limit, per_order_limit, hold_seconds } = sale;
  const names = (some: { sku: string }[]): string => listed(some.map(({ sku }) => quoted(sku)));
  const empty = shelf.skus.filter(({ stock, state, more_at }) => stock === 0 && state !== "all_held" && !more_at);
  const limit = Math.min(per_buyer_limit ?? Infinity, per_order_limit ?? Infinity);
  const tooLarge = skus.filter(({ counts_as, part_only }) => counts_as > limit && !part_only);
  const noOpening = paused
    ? "It has no opening time, so its list opens when the sale first runs. Only those who have joined by then are drawn by lot."
    : "It has no opening time, so its list is open already. Those who join now are served as they come, with no draw.";
  const found = [
    shelf.skus.length === 0 && "It has no SKU that can be ordered.",
    empty.length > 0 && `There is no stock of ${names(empty)}.`,
    tooLarge.length > 0 && `One unit of ${names(tooLarge)} counts as more than the limit of ${number(limit)}.`,
    paused && starts_at !== null && "It is paused, so its opening time does not open it.",
    waitlist && starts_at === null && noOpening,
    waitlist && limit === Infinity && "It has no limit, so one entry could ask for all of the stock.",
    hold_seconds !== null && per_buyer_limit === null && "It takes no passes until it also has a limit per buyer.",
    ...webhooks.map(webhookTrouble),
  ];
  return found.filter((text) => typeof text === "string");
}

export interface Need {
  what: string;
  isMet: boolean;
  /** How it is met, or what to do. */
  detail: string;
}

/** A pass is taken only if all of these are met. */
export function needsOfPasses({ per_buyer_limit, hold_seconds }: Sale, { takes_passes }: Schemas["FrontDoor"]): Need[] {
  return [
    {
      what: "A secret for passes",
      isMet: takes_passes,
      detail: takes_passes ? "Your shop signs with it." : "Whoever runs the service sets FLASHSTOCK_PASS_SECRETS.",
    },
    {
      what: "A limit per buyer",
      isMet: per_buyer_limit !== null,
      detail: "Without one, a single browser could hold everything. It is in the sale's rules.",
    },
    {
      what: "Minutes held by a pass",
      isMet: hold_seconds !== null,
      detail: "How long a buyer has to pay. It is in the sale's rules.",
    },
  ];
}
