// Every state that a badge can show. The other files here say which one is true.

export type Tone = "good" | "warn" | "bad" | "plain" | "accent";

export const LABELS = {
  // Sales and SKUs
  upcoming: ["accent", "Upcoming"],
  presale: ["accent", "Presale"],
  open: ["good", "Open"],
  running: ["plain", "Running"],
  on_sale: ["good", "On sale"],
  waitlist_first: ["accent", "Waitlist first"],
  paused: ["warn", "Paused"],
  all_held: ["warn", "All held"],
  more_to_come: ["accent", "More to come"],
  set_aside: ["plain", "Rest set aside"],
  sold_out: ["plain", "Sold out"],
  no_stock: ["warn", "No stock"],
  nothing_to_sell: ["warn", "Nothing to sell"],
  part_only: ["plain", "Part only"],
  ended: ["plain", "Ended"],
  cancelled: ["plain", "Cancelled"],
  archived: ["plain", "Archived"],
  // Allocations
  none_left: ["plain", "None left"],
  released: ["plain", "Released"],
  // Orders
  held: ["warn", "Held"],
  confirmed: ["good", "Confirmed"],
  partly_returned: ["good", "Partly returned"],
  returned: ["plain", "Returned"],
  expired: ["plain", "Expired"],
  // Entries
  waiting: ["accent", "Waiting"],
  offered: ["warn", "Offered"],
  bought: ["good", "Bought"],
  lapsed: ["plain", "Lapsed"],
  closed: ["plain", "Closed"],
  // Webhooks
  working: ["good", "Working"],
  unproven: ["plain", "Awaiting a delivery"],
  behind: ["warn", "Behind"],
  failing: ["bad", "Failing"],
  switched_off: ["bad", "Switched off"],
} as const satisfies Record<string, [Tone, string]>;

export type State = keyof typeof LABELS;

export const titles = <T extends State>(...states: T[]): Record<T, string> =>
  Object.fromEntries(states.map((state) => [state, LABELS[state][1]])) as Record<T, string>;
