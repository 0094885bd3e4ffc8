// Rows of fields that can be added and removed.

import type { ComponentChildren, VNode } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Line } from "../api/types";
import { FaultText, Field, Pick } from "./fields";
import { Fields } from "./Form";
import type { Values } from "./reader";

export const linesAsValues = (lines: Line[]): Values =>
  Object.fromEntries(
    lines.flatMap(({ sku, quantity }, row) => [
      [`sku.${row}`, sku],
      [`quantity.${row}`, String(quantity)],
    ]),
  );

interface Props {
  label: string;
  hint?: string;
  adds?: string;
  most?: number;
}

/** Each row has a field called `sku.ROW`. */
export function Rows({
  label,
  hint,
  adds = "Add a line",
  most = Infinity,
  kind = "line",
  children,
}: Props & { kind?: string; children: (row: number) => ComponentChildren }): VNode {
  const { initial } = useContext(Fields);
  const id = useId();
  const element = useRef<HTMLFieldSetElement>(null);
  const [given] = useState(() => Math.max(Object.keys(initial).filter((name) => name.startsWith("sku.")).length, 1));
  const [rows, setRows] = useState(() => Array.from({ length: given }, (_, row) => row));
  const [next, setNext] = useState(given);
  useLayoutEffect(() => {
    if (next > given) element.current?.querySelector<HTMLElement>(`[name="sku.${next - 1}"]`)?.focus();
  }, [next, given]);
  return (
    <fieldset ref={element} class="lines" name="items" tabIndex={-1} aria-describedby={id}>
      <legend>{label}</legend>
      {hint && <p class="hint">{hint}</p>}
      {rows.map((row) => (
        <div key={row} class={kind}>
          {children(row)}
          <button
            type="button"
            class="link"
            onClick={() => {
              element.current?.focus();
              setRows(rows.filter((other) => other !== row));
            }}
          >
            Remove
          </button>
        </div>
      ))}
      <FaultText name="items" id={id} />
      {rows.length < most && (
        <button
          type="button"
          class="link"
          onClick={() => {
            setRows([...rows, next]);
            setNext(next + 1);
          }}
        >
          {adds}
        </button>
      )}
    </fieldset>
  );
}

interface LineProps {
  units?: string;
  inSale?: string;
  toOrder?: boolean;
  among?: string[];
}

/** Rows of a SKU and a number, which `Reader.lines` reads. */
export const Lines = ({ units = "Units", inSale, toOrder, among, ...props }: Props & LineProps): VNode => (
  <Rows {...props}>
    {(row) => (
      <>
        <Pick kind="sku" inSale={inSale} toOrder={toOrder} among={among} name={`sku.${row}`} label="SKU" />
        <Field name={`quantity.${row}`} label={units} fallback="1" />
      </>
    )}
  </Rows>
);
