// The fields of a form.

import type { ComponentChildren, InputHTMLAttributes, VNode } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { serviceNow } from "../clock";
import { fromNow, moment, ZONE } from "../format";
import { Fields } from "./Form";
import type { Line, Values } from "./reader";

interface Props {
  name: string;
  label: string;
  hint?: ComponentChildren;
}

function FaultText({ name, id }: { name: string; id: string }): VNode | null {
  const { fault } = useContext(Fields);
  return fault?.field === name ? (
    <p id={id} class={`fault ${fault.isQuery ? "warn" : "bad"}`} role="alert">
      {fault.text}
    </p>
  ) : null;
}

export function Field({ name, label, hint, fallback, ...input }: Props & { fallback?: string } & InputHTMLAttributes): VNode {
  const { initial, fault } = useContext(Fields);
  const id = useId();
  const isTick = input.type === "checkbox";
  const start = isTick ? { defaultChecked: initial[name] !== undefined } : { defaultValue: initial[name] ?? fallback };
  return (
    <div class={isTick ? "field tick" : "field"}>
      <label for={id}>{label}</label>
      <input
        id={id}
        name={name}
        aria-invalid={fault?.field === name}
        aria-describedby={`${id}-fault ${id}-hint`}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        {...start}
        {...input}
      />
      <FaultText name={name} id={`${id}-fault`} />
      {hint && (
        <p id={`${id}-hint`} class="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

export const NameField = (props: Props): VNode => <Field maxLength={128} {...props} />;
export const NumberField = (props: Props & { placeholder?: string }): VNode => <Field inputMode="numeric" {...props} />;
export const Tick = (props: Props): VNode => <Field type="checkbox" {...props} />;
export const ReasonField = (): VNode => (
  <Field name="reason" label="Reason" maxLength={1000} placeholder="Optional" hint="Kept for good, so leave buyers' names out." />
);

/** Says back what was typed, with its zone. `hint` is for when it is empty. */
export function TimeField({ hint, ...props }: Props): VNode {
  const time = Date.parse(useContext(Fields).values[props.name] ?? "");
  const said = Number.isNaN(time) ? (
    <>
      {hint} Time zone: {ZONE}.
    </>
  ) : (
    `${moment(time)}, ${fromNow(time, serviceNow())}.`
  );
  return <Field type="datetime-local" max="9999-12-31T23:59" hint={said} {...props} />;
}

export function Choice({ name, label, options }: Props & { options: Record<string, [string, string?]> }): VNode {
  const { initial } = useContext(Fields);
  return (
    <fieldset class="choice">
      <legend>{label}</legend>
      {Object.entries(options).map(([value, [title, hint]]) => (
        <label key={value}>
          <input type="radio" name={name} value={value} defaultChecked={value === initial[name]} />
          <span>
            {title}
            {hint && <small>{hint}</small>}
          </span>
        </label>
      ))}
    </fieldset>
  );
}

/** The rarer settings. */
export const More = ({
  title = "More settings",
  open,
  children,
}: {
  title?: string;
  open?: boolean;
  children: ComponentChildren;
}): VNode => {
  const [startsOpen] = useState(open);
  return (
    <details open={startsOpen}>
      <summary>{title}</summary>
      <div class="fields">{children}</div>
    </details>
  );
};

/** The name of a SKU or a sale, with suggestions once it has the focus. `inSale` narrows the SKUs. */
export function Pick({ kind, inSale, ...props }: Props & { kind: "sku" | "sale"; inSale?: string; fallback?: string }): VNode {
  const [list, [isWanted, setWanted]] = [useId(), useState(false)];
  const typed = useContext(Fields).values[props.name];
  const contains = typed === "" ? undefined : typed;
  const names = useLive(
    [kind, inSale, contains, isWanted],
    async ({ signal }) => {
      if (!isWanted) return [];
      const query = { contains, limit: 10 };
      return kind === "sale"
        ? (await ok(GET("/sales", { params: { query }, signal }))).sales.map(({ sale }) => sale)
        : (await ok(GET("/skus", { params: { query: { ...query, sale: inSale } }, signal }))).skus.map(({ sku }) => sku);
    },
    { everyMs: Infinity, delayMs: 200 },
  );
  return (
    <>
      <Field
        maxLength={128}
        list={list}
        onFocus={() => {
          setWanted(true);
        }}
        {...props}
      />
      <datalist id={list}>
        {names.data.value?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export const linesAsValues = (lines: Line[]): Values =>
  Object.fromEntries(
    lines.flatMap(({ sku, quantity }, row) => [
      [`sku.${row}`, sku],
      [`quantity.${row}`, String(quantity)],
    ]),
  );

/** Rows of a SKU and a number, which `Reader.lines` reads. */
export function Lines({
  label,
  hint,
  units = "Units",
  inSale,
}: Omit<Props, "name"> & { units?: string; inSale?: string }): VNode {
  const { initial } = useContext(Fields);
  const id = useId();
  const [rows, setRows] = useState(() => {
    const given = Object.keys(initial).filter((name) => name.startsWith("sku.")).length;
    return Array.from({ length: Math.max(given, 1) }, (_, row) => row);
  });
  const [next, setNext] = useState(rows.length);
  return (
    <fieldset class="lines" name="items" tabIndex={-1} aria-describedby={id}>
      <legend>{label}</legend>
      {hint && <p class="hint">{hint}</p>}
      {rows.map((row) => (
        <div key={row} class="line">
          <Pick kind="sku" inSale={inSale} name={`sku.${row}`} label="SKU" />
          <Field name={`quantity.${row}`} label={units} fallback="1" />
          <button
            type="button"
            class="link"
            onClick={(event) => {
              event.currentTarget.closest("fieldset")?.focus();
              setRows(rows.filter((other) => other !== row));
            }}
          >
            Remove
          </button>
        </div>
      ))}
      <FaultText name="items" id={id} />
      <button
        type="button"
        class="link"
        onClick={() => {
          setRows([...rows, next]);
          setNext(next + 1);
        }}
      >
        Add a line
      </button>
    </fieldset>
  );
}
