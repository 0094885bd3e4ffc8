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
  const note = ({ state, stock }: Size): string | undefined => {
    if (state === "on_sale") return words.say(stock <= FEW ? "size_few" : "size_available", { count: stock });
    return state === "all_held" || state === "sold_out" ? words.say(`size_${state}`) : undefined;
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
            <label key={size.sku} class={`size ${size.state}`} part={size.sku === sku ? "size chosen" : "size"}>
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
        <label class="quantity">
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
