// A form that ends in one action. What goes wrong is said beside its field, and stays there.

import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, anyOf, doubtOf, pending, perform, settle, settling } from "../api/actions";
import { asFailure, type Failure } from "../api/client";
import { type Explanation, explain } from "../api/explain";
import { notify } from "../api/notices";
import { quoted } from "../format";
import { Place } from "./Card";
import { Close } from "./Dialog";
import { Mistake, Reader, type Values, valuesOf } from "./reader";

interface Fault {
  field?: string;
  text: string;
  /** To send the form again as it is answers it. */
  isQuery?: boolean;
}

export const Fields = createContext<{ initial: Values; values: Values; fault?: Fault }>({ initial: {}, values: {} });

interface Props {
  /** For a form in the dialog. */
  title?: string;
  verb: string;
  /** The action's id, unless `plan` gives one that depends on what was typed. */
  id: string;
  /** Its request carries the idempotency key. */
  keyed?: boolean;
  /** What cannot be undone. */
  warning?: string;
  initial?: Values;
  /** Throws a `Mistake`. */
  plan: (read: Reader) => Planned | Promise<Planned>;
  explainAs?: (failure: Failure, onlyReads?: boolean) => Explanation;
  onInput?: () => void;
  children?: ComponentChildren | ((values: Values) => ComponentChildren);
}

type Planned = Omit<Action, "id"> & {
  id?: string;
  /** Runs after a success, unless the form has been closed meanwhile. */
  afterwards?: () => void;
};

export function Form({
  title,
  verb,
  id,
  keyed,
  warning,
  initial = {},
  plan,
  explainAs = explain,
  onInput,
  children,
}: Props): VNode {
  const place = useContext(Place);
  const close = useContext(Close);
  const [values, setValues] = useState(initial);
  const [fault, setFault] = useState<Fault>();
  const [isSending, setSending] = useState(false);
  const element = useRef<HTMLFormElement>(null);
  const sent = useRef<Action>();
  const submitting = useRef(false);

  // A request cannot be called back, so one whose form is closed goes on showing where it was asked for.
  useLayoutEffect(
    () => () => {
      const action = sent.current;
      if (action)
        notify({ id: action.id, place, tone: "plain", text: `${action.what}: sent, and still waiting for the answer.` });
    },
    [place],
  );

  useLayoutEffect(() => {
    const text = element.current?.querySelector("[role=alert]");
    text?.closest("details")?.setAttribute("open", "");
    element.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
    text?.scrollIntoView({ block: "nearest" });
  }, [fault]);

  async function send(form: HTMLFormElement): Promise<void> {
    const read = new Reader(form, initial);
    const action = { id, ...(await plan(read)) };
    const [query] = read.queries;
    if (query && !fault?.isQuery) {
      setFault({ field: query.field, text: read.queries.map(({ message }) => message).join(" "), isQuery: true });
      settle();
      return;
    }
    const ahead = pending.peek().get(action.id);
    if (ahead) throw new Mistake("", `${quoted(ahead)} is still waiting for its answer. Send this once it has one.`);
    setFault(undefined);
    setSending(true);
    sent.current = action;
    try {
      await perform(action, place);
      if (form.isConnected) {
        close?.();
        action.afterwards?.();
      }
    } catch (error) {
      const failure = asFailure(error);
      const { text, fields } = explainAs(failure, action.onlyReads);
      if (form.isConnected) setFault({ text, field: fieldAtFault(form, fields, failure.problem?.sku) });
      // A doubt must not go with the dialog.
      if (!form.isConnected || (close && failure.leavesDoubt && !action.onlyReads))
        notify({ id: action.id, place, tone: "bad", text: `${action.what}: ${text}` });
    } finally {
      sent.current = undefined;
      setSending(false);
    }
  }

  function submit(form: HTMLFormElement): void {
    if (submitting.current || settling.peek()) return;
    submitting.current = true;
    send(form)
      .catch((error: unknown) => {
        if (!(error instanceof Mistake)) throw error;
        setFault({ field: error.field, text: error.message });
      })
      .finally(() => (submitting.current = false));
  }

  const doubt = !keyed || isSending || fault || pending.value.has(id) ? undefined : doubtOf(id);
  return (
    <form
      ref={element}
      noValidate
      onInput={(event) => {
        setValues(valuesOf(event.currentTarget));
        if (fault?.isQuery) setFault(undefined);
        onInput?.();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      {title && (
        <h2 id="dialog-title">
          <bdi>{title}</bdi>
        </h2>
      )}
      {doubt && (
        <p class="notice warn">
          An earlier try got no answer: {anyOf(doubt)}. If it worked, you will be told so, and nothing more will be changed.
        </p>
      )}
      {warning && (
        <p class="notice warn">
          <span>
            <strong>This cannot be undone.</strong> {warning}
          </span>
        </p>
      )}
      <Fields.Provider value={{ initial, values, fault }}>
        {typeof children === "function" ? (children as (values: Values) => ComponentChildren)(values) : children}
      </Fields.Provider>
      {fault && !fault.field && (
        <p class="notice bad" role="alert">
          {fault.text}
        </p>
      )}
      <footer>
        {isSending && close && (
          <p class="muted" role="status">
            Sent. Closing this does not call it back.
          </p>
        )}
        {close && (
          <button type="button" onClick={close}>
            Close
          </button>
        )}
        <button class={warning ? "primary danger" : "primary"} aria-disabled={isSending || settling.value} aria-busy={isSending}>
          {fault?.isQuery ? `${verb} anyway` : verb}
        </button>
      </footer>
    </form>
  );
}

/** In a list of lines, the row that has the SKU which the service named. */
function fieldAtFault(form: HTMLFormElement, fields: string[], sku: string | null | undefined): string | undefined {
  const row = Object.entries(valuesOf(form)).find(([name, value]) => name.startsWith("sku.") && value === sku)?.[0];
  const inRow = row && fields.includes("items") ? [fields.includes("sku") ? row : row.replace("sku", "quantity")] : [];
  return [...inRow, ...fields].find((name) => form.elements.namedItem(name));
}
