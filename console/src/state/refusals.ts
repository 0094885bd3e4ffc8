// Why buyers were turned away.

const REASONS: Record<string, string | undefined> = {
  insufficient_stock: "Too little stock",
  waitlist_first: "The waitlist came first",
  buyer_limit_reached: "Over the limit per buyer",
  order_limit_exceeded: "Over the limit per order",
  sale_not_started: "Too early",
  sale_paused: "During a pause",
  sale_ended: "Too late",
  sale_cancelled: "After the cancellation",
  part_only: "A part, which cannot be ordered",
  buyer_required: "No buyer was named",
};

export const turnedAway = (refused: Record<string, number>): number => Object.values(refused).reduce((a, b) => a + b, 0);

/** The most common first. */
export const reasons = (refused: Record<string, number>): { reason: string; tries: number }[] =>
  Object.entries(refused)
    .map(([code, tries]) => ({ reason: REASONS[code] ?? code, tries }))
    .sort((a, b) => b.tries - a.tries);
