// What a waitlist is doing.

import type { Draw, Sale } from "../api/types";
import { hasPassed } from "../clock";
import { moment } from "../format";
import type { Tone } from "./labels";
import { isOver, phaseInWords, phaseOf } from "./sale";

export interface DrawStanding {
  tone: Tone;
  text: string;
  /** The service would take the public value now. */
  takesValue: boolean;
}

/** What follows once the list has its order. */
export function offersInWords(sale: Sale): string {
  if (isOver(sale)) return `The sale ${phaseInWords(sale)}, so no more offers are made.`;
  if (phaseOf(sale) === "open") return "Offers go out in that order, as far as the stock and the rules allow.";
  return sale.paused ? "The sale is paused, so no offer is made until you resume it." : "Offers begin when the sale opens.";
}

export function drawStanding(sale: Sale, draw: Draw): DrawStanding {
  const plain = (text: string): DrawStanding => ({ tone: "plain", text, takesValue: false });
  const lacksValue = draw.wait_for_value && !draw.public_value;
  if (draw.drawn_at) {
    const order = draw.entrants
      ? "The list is drawn."
      : "Nobody joined before the opening, so the list is in the order of arrival.";
    return plain(`${order} ${offersInWords(sale)}`);
  }

  if (sale.starts_at !== null && !hasPassed(sale.starts_at)) {
    if (isOver(sale)) return plain(`The sale ${phaseInWords(sale)}, and its list had not opened.`);
    const then = lacksValue ? "From then, the draw waits for its public value." : "It is drawn then.";
    const pause = sale.paused ? ` ${offersInWords(sale)}` : "";
    return plain(`Those who join before ${moment(sale.starts_at)} are in the draw. ${then}${pause}`);
  }
  // With no opening time, a list opens when its sale first runs.
  const mayNotHaveRun = sale.starts_at === null && sale.paused;
  if (lacksValue) {
    const unless = mayNotHaveRun ? " If the sale has never run, it takes the value only once it has." : "";
    const effect = isOver(sale) ? "The value would only complete the public record." : "Nobody on the list is served until then.";
    const text = `The sale ${phaseInWords(sale)}, and the draw waits for its public value. ${effect}${unless}`;
    return { tone: isOver(sale) ? "plain" : "warn", text, takesValue: true };
  }
  if (!mayNotHaveRun) return plain("The list is being drawn.");
  return plain(isOver(sale) ? `The sale ${phaseInWords(sale)}, and never ran.` : "The list is drawn when you resume the sale.");
}
