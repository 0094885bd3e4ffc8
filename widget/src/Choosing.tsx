// For a buyer who has no hold and no place yet, or who is changing theirs.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Fallbacks, fallbacksOf, usable } from "./Fallbacks";
import { Button } from "./parts";
import { Picker, type Size } from "./Picker";
import { type Sale, saleState, stateOf } from "./stage";
import type { TextName, Words } from "./texts";
import type { Choice, Choices, Visit } from "./visit";

const MOST_QUANTITY_SHOWN = 100;

export interface Context {
  visit: Visit;
  sale: Sale;
  now: number;
  words: Words;
  signInUrl: string | null;
}

/** What the buyer has, and how to change it. */
export interface Change {
  from: Choice[];
  isHold: boolean;
  save: (choices: Choices) => void;
}

export function Choosing({ visit, sale, now, words, signInUrl, change }: Context & { change?: Change }): JSX.Element {
  const { me, pass } = visit.facts;
  const [chosen, setChosen] = useState<Partial<Choice>>(change?.from[0] ?? {});
  const [chosenFallbacks, setFallbacks] = useState(fallbacksOf(change?.from ?? []));
  const [wasTooEarly, setWasTooEarly] = useState(false);

  const state = saleState(sale, me, now);
  const canWait = !!sale.waitlist && !change?.isHold;
  const held = change?.isHold ? change.from[0] : undefined;
  const sizes = words.sorted(sale.skus).map((stock): Size => {
    const state = stateOf(stock, sale, me, now);
    // A size that is coming can be chosen now, so that one press buys it then.
    const isComing = !!stock.more_at && !change;
    const open = canWait || isComing || stock.sku === held?.sku || !["all_held", "sold_out"].includes(state);
    return {
      sku: stock.sku,
      stock: stock.stock,
      state,
      open,
      isForList: canWait && stock.waitlist_first,
      hasMore: !!stock.more_at,
    };
  });
  const size = sizes.find(({ sku, open }) => open && (sku === chosen.sku || sizes.length === 1));

  const inStock = size?.state === "on_sale" ? size.stock + (size.sku === held?.sku ? held.quantity : 0) : undefined;
  const room = me ? (me.remaining ?? Infinity) + (held?.quantity ?? 0) : 1;
  const mostQuantity = Math.min(room, sale.per_order_limit ?? Infinity, inStock ?? Infinity, MOST_QUANTITY_SHOWN);
  const quantity = Math.min(chosen.quantity ?? 1, mostQuantity);

  let label: TextName;
  let act: ((choices: Choices) => unknown) | undefined;
  if (change) {
    label = "save";
    act = change.save;
  } else if ((size?.state ?? state) === "on_sale") {
    label = "buy";
    act = ([choice]) => visit.buy(choice);
  } else if (canWait) {
    label = state === "upcoming" ? "enter" : "join";
    act = (choices) => visit.join(choices);
  } else if (size?.hasMore && (size.state === "sold_out" || size.state === "all_held")) {
    label = "size_more";
  } else {
    label = state === "upcoming" ? "not_open" : `badge_${state}`;
  }

  const skus = sizes.map(({ sku }) => sku);
  const first = size && { sku: size.sku, quantity };
  const takesFallbacks = first && canWait && label !== "buy" && pass === "good";
  const listed = chosenFallbacks.filter(({ sku }) => skus.includes(sku));
  const fallbacks = takesFallbacks ? usable(first, listed) : [];
  const press = (): void => {
    setWasTooEarly(!first);
    if (first) act?.([first, ...fallbacks.map((fallback) => ({ quantity, ...fallback }))]);
  };

  const choose = (choice: Partial<Choice>): void => {
    setChosen({ ...chosen, ...choice });
    setWasTooEarly(false);
    visit.failure = undefined;
  };
  return (
    <>
      <Picker
        sizes={sizes}
        sku={size?.sku}
        quantity={quantity}
        mostQuantity={mostQuantity}
        limit={sale.per_buyer_limit}
        words={words}
        onChoose={choose}
      />
      {takesFallbacks && <Fallbacks skus={skus} first={first.sku} fallbacks={fallbacks} words={words} onChange={setFallbacks} />}
      {wasTooEarly && (
        <p class="notice" part="notice" role="alert">
          {words.say("choose_first")}
        </p>
      )}
      {pass === "good" && (act || size || state !== "sold_out") && (
        <Button onPress={act && !visit.busy ? press : undefined}>{words.say(visit.busy ? "working" : label)}</Button>
      )}
      {pass === "none" && signInUrl && (
        <a class="button" part="button" href={signInUrl}>
          {words.say("sign_in")}
        </a>
      )}
    </>
  );
}
