// The sizes with their live state, and the quantity.

import type { JSX } from "preact";
import type { State } from "./stage";
import type { Words } from "./texts";
import type { Choice } from "./visit";

const FEW = 5;
const LONG_NAME = 9;

export interface Size {
  sku: string;
  stock: number;
  state: State;
  /** The buyer can do something with it. */
  open: boolean;
  /** Its units go to the sale's waitlist first. */
  isForList: boolean;
  /** A wave of it is announced. */
  hasMore: boolean;
}

interface Props {
  sizes: Size[];
  sku: string | undefined;
  quantity: number;
  mostQuantity: number;
  limit: number | null;
  words: Words;
  onChoose: (choice: Partial<Choice>) => void;
}

export function Picker({ sizes, sku, quantity, mostQuantity, limit, words, onChoose }: Props): JSX.Element {
  const note = ({ state, stock, isForList, hasMore }: Size): string | undefined => {
    if (state === "on_sale") return words.say(stock <= FEW ? "size_few" : "size_available", { count: stock });
    if (state !== "all_held" && state !== "sold_out") return undefined;
    if (isForList && stock > 0) return words.say("size_waitlist_first");
    return words.say(hasMore ? "size_more" : `size_${state}`);
  };
  const isWide = sizes.some((size) => words.name(size.sku).length > LONG_NAME);
  return (
    <>
      <div role="radiogroup" aria-labelledby="choose">
        <div class="caption">
          <span id="choose">{words.say("choose")}</span> {limit !== null && <span>{words.say("limit", { count: limit })}</span>}
        </div>
        <div class={isWide ? "sizes wide" : "sizes"}>
          {sizes.map((size) => (
            <label
              key={size.sku}
              class={size.state === "sold_out" && !size.hasMore ? "size gone" : "size"}
              part={size.sku === sku ? "size chosen" : "size"}
            >
              <input
                type="radio"
                name="sku"
                checked={size.sku === sku}
                disabled={!size.open}
                onChange={() => {
                  onChoose({ sku: size.sku });
                }}
              />
              <b>{words.name(size.sku)}</b> <small>{note(size)}</small>
            </label>
          ))}
        </div>
      </div>
      {mostQuantity > 1 && (
        <label class="menu">
          {words.say("quantity")}
          <select
            value={quantity}
            onChange={(event) => {
              onChoose({ quantity: Number(event.currentTarget.value) });
            }}
          >
            {Array.from({ length: mostQuantity }, (_, index) => (
              <option key={index}>{index + 1}</option>
            ))}
          </select>
        </label>
      )}
    </>
  );
}
