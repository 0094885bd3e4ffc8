// Every word that the widget shows. A page replaces any of them with its `texts` attribute.

export const TEXTS = {
  // The sale's state, in the badge.
  badge_upcoming: "Coming soon",
  badge_draw_open: "Entries open",
  badge_on_sale: "Live now",
  badge_all_held: "All reserved",
  badge_sold_out: "Sold out",
  badge_paused: "Paused",
  badge_ended: "Ended",
  badge_cancelled: "Cancelled",

  // A title and a message for each stage.
  loading_title: "Loading…",
  loading: "",
  missing_title: "This sale is not available",
  missing: "Please check back later.",
  upcoming_title: "Get ready",
  upcoming: "Make your choice now. There is no need to reload.",
  draw_open_title: "Enter the draw",
  draw_open: "Everyone who enters before the draw has a chance, however late. You pay only if you are drawn.",
  on_sale_title: "On sale now",
  on_sale: "We reserve your choice while you pay.",
  on_sale_with_list: "If others are waiting for your choice, you join the line behind them.",
  all_held_title: "Everything is reserved",
  all_held: "Whatever is not paid for comes back here, so stay on this page.",
  all_held_with_list: "Whatever is not paid for goes to the waitlist, in order.",
  sold_out_title: "Sold out",
  sold_out: "Everything has gone. If any come back, they will show here.",
  sold_out_with_list: "If any come back, they go to the waitlist, in order.",
  sold_out_with_more: "More are coming. There is no need to reload.",
  paused_title: "The sale is paused",
  paused: "There is no need to reload: this page will show when it resumes.",
  ended_title: "The sale has ended",
  ended: "Thank you for coming.",
  cancelled_title: "This sale has been cancelled",
  cancelled: "Nothing more can be bought, and all reservations and places in line have ended.",
  cancelled_with_order: "Nothing more can be bought. Please ask the shop about the order that you have paid for.",
  entered_title: "You are in the draw",
  entered: "Be here when it is drawn. If you win, you have {minutes} min to check out.",
  drawing_title: "Finding your place",
  drawing: "Your entry is in. Your place will show here as soon as it is known.",
  waiting_title: "You are in line",
  waiting: "Keep this page in view. When it is your turn, you have {minutes} min to check out.",
  passed_over_title: "Your choice has sold out",
  passed_over: "You keep your place in case any come back. You can also change your choice.",
  lost_title: "Not this time",
  lost: "The sale ended before your turn came. You were not charged.",
  offered_title: "It is your turn",
  offered: "Check out before the time is up, or it goes to the next in line.",
  offered_fallback: "Your first choice was not available, so this is another of yours. Check out before the time is up.",
  held_title: "Reserved for you",
  held: "Check out before the time is up to make it yours.",
  paying_title: "Finish your payment",
  paying: "It stays reserved while your checkout is open.",
  bought_title: "It is yours",
  bought: "Your order is confirmed. Thank you.",
  lapsed_title: "Your reservation has ended",
  lapsed: "It was not paid for, so we no longer keep it.",
  lapsed_with_choice: "It was not paid for, so we no longer keep it. You can try again.",

  // Choosing.
  choose: "Choose your size",
  quantity: "Quantity",
  limit: "Limit {count} per person",
  choice: "Your choice",
  fallbacks: "Would you take another?",
  fallbacks_note: "Optional. You get only one.",
  fallback: "Choice {rank}",
  no_fallback: "None",
  choice_ranked: "Your choice {rank}",
  line: "{count} × {name}",
  size_available: "Available",
  size_few: "{count} left",
  size_all_held: "Reserved",
  size_sold_out: "Sold out",
  size_waitlist_first: "Waitlist",
  size_more: "More soon",

  // Figures.
  opens_in: "Opens in",
  draw_in: "Draw in",
  more_in: "More in",
  time_left: "Time left",
  days: "days",
  hours: "hours",
  minutes: "min",
  seconds: "sec",
  place: "Your place in line",
  place_for: "Your place in line for {name}",

  // Buttons.
  buy: "Buy now",
  not_open: "Not open yet",
  enter: "Enter the draw",
  join: "Join the waitlist",
  checkout: "Go to checkout",
  resume: "Continue to payment",
  change: "Change",
  save: "Save change",
  back: "Back",
  leave: "Leave the line",
  withdraw: "Withdraw",
  give_up: "Give it up",
  sure: "Are you sure? You cannot undo this.",
  sure_yes: "Yes, give it up",
  sure_no: "No, keep it",
  working: "One moment…",
  sign_in: "Sign in to take part",
  reload: "Reload the page",

  // Notices. A refusal is shown as `error_` and its code, or else as `error`.
  choose_first: "Choose a size first.",
  offline: "Reconnecting…",
  pass_refused: "Your session has ended. Reload the page to carry on where you were.",
  unreachable: "We could not get through. Please try again: you will not get it twice.",
  error: "That did not work. Please try again.",
  error_insufficient_stock: "Sorry, somebody was quicker. Please choose again.",
  error_waitlist_first: "Others are waiting for that one.",
  error_buyer_limit_reached: "That would take you past the limit of {limit} per person.",
  error_order_limit_exceeded: "That would take you past the limit of {limit} per order.",
  error_sale_not_started: "The sale has not opened yet.",
  error_sale_paused: "The sale is paused.",
  error_sale_ended: "The sale has ended.",
  error_sale_cancelled: "The sale has been cancelled.",
  error_hold_expired: "Your time ran out.",
  error_order_in_payment: "Your payment has begun, so this can no longer be changed here.",
  error_entry_not_waiting: "Your turn has come, so your entry can no longer be changed.",
};

export type TextName = keyof typeof TEXTS;

/** How one page says things. */
export class Words {
  constructor(
    private readonly texts: ReadonlyMap<string, string>,
    private readonly names: ReadonlyMap<string, string>,
    readonly locale: string | undefined,
  ) {}

  say(name: TextName, values: Record<string, number | string | null | undefined> = {}): string {
    return (this.texts.get(name) ?? TEXTS[name]).replace(
      /\{(\w+)\}/g,
      (whole, field: string) => values[field]?.toLocaleString(this.locale) ?? whole,
    );
  }

  refusal(code: string, limit: number | null | undefined): string {
    const name = `error_${code}`;
    return this.say(name in TEXTS || this.texts.has(name) ? (name as TextName) : "error", { limit });
  }

  name(sku: string): string {
    return this.names.get(sku) ?? sku;
  }

  /** In the order of `names`, then the rest with size 9 before size 10. */
  sorted<T extends { sku: string }>(items: T[]): T[] {
    const ranks = new Map([...this.names.keys()].map((sku, rank) => [sku, rank]));
    const rank = ({ sku }: T): number => ranks.get(sku) ?? ranks.size;
    const natural = new Intl.Collator(this.locale, { numeric: true });
    return [...items].sort((a, b) => rank(a) - rank(b) || natural.compare(a.sku, b.sku));
  }
}
