// The fields of a form.

import type { ComponentChildren, InputHTMLAttributes, VNode } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { serviceNow } from "../clock";
import { fromNow, moment, ZONE } from "../format";
import { Fields } from "./Form";

interface Props {
  name: string;
  label: string;
  hint?: ComponentChildren;
}

export function FaultText({ name, id }: { name: string; id: string }): VNode | null {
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

interface PickProps extends Props {
  kind: "sku" | "sale";
  /** These three narrow the SKUs that are suggested. */
  inSale?: string;
  toOrder?: boolean;
  among?: string[];
}

/** The name of a SKU or a sale, with suggestions once it has the focus. */
export function Pick({ kind, inSale, toOrder, among, ...props }: PickProps): VNode {
  const list = useId();
  const [isWanted, setWanted] = useState(false);
  const typed = useContext(Fields).values[props.name]?.trim();
  const contains = typed === "" ? undefined : typed;
  const names = useLive(
    [kind, inSale, contains, isWanted],
    async ({ signal }) => {
      if (among || !isWanted) return among ?? [];
      const query = { contains, limit: 10 };
      if (kind === "sale") return (await ok(GET("/sales", { params: { query }, signal }))).sales.map(({ sale }) => sale);
      const { skus } = await ok(GET("/skus", { params: { query: { ...query, sale: inSale } }, signal }));
      return skus.filter(({ part_only }) => !(toOrder && part_only)).map(({ sku }) => sku);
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
