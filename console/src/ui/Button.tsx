// Buttons that act: they know which role they need, and take no second click.

import type { ComponentChildren, VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Action, pending, perform, settle, settling } from "../api/actions";
import { asFailure } from "../api/client";
import { explain } from "../api/explain";
import { notify } from "../api/notices";
import { may } from "../api/session";
import type { Role } from "../api/types";
import { Place } from "./Card";
import { openDialog } from "./Dialog";

interface Props {
  needs: Role;
  tone?: "primary" | "danger";
  /** For a button in a row, whose text does not say what it acts on. */
  label?: string;
  children: ComponentChildren;
}

/** `aria-disabled` keeps the keyboard's focus where `disabled` would drop it. */
function Button({ needs, tone, label, children, busy, onClick }: Props & { busy?: boolean; onClick: () => void }): VNode {
  const element = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const button = element.current;
    return () => {
      if (document.activeElement === button) button?.closest<HTMLElement>("[tabindex]")?.focus();
    };
  }, []);
  const allowed = may(needs);
  const waits = !allowed || busy === true || settling.value;
  return (
    <button
      ref={element}
      class={allowed ? tone : "locked"}
      aria-label={label}
      aria-disabled={waits}
      aria-busy={busy}
      aria-describedby={allowed ? undefined : "role-limits"}
      title={allowed ? undefined : `Needs a key with the ${needs} role`}
      onClick={() => {
        if (!waits && !settling.peek()) onClick();
      }}
    >
      {children}
    </button>
  );
}

/** Acts at once, so it is for what can be undone. */
export function ActionButton({ action, ...props }: Props & { action: Action }): VNode {
  const place = useContext(Place);
  const run = (): void => {
    if (pending.peek().has(action.id)) return;
    perform(action, place).catch((error: unknown) => {
      notify({ id: action.id, place, tone: "bad", text: `${action.what}: ${explain(asFailure(error), action.onlyReads).text}` });
    });
  };
  return <Button {...props} busy={pending.value.has(action.id)} onClick={run} />;
}

export function FormButton({ form, ...props }: Props & { form: VNode }): VNode {
  const place = useContext(Place);
  return (
    <Button
      {...props}
      onClick={() => {
        openDialog(form, place);
      }}
    />
  );
}

/** The rarer actions. Once shown they stay, and the first of them gets the keyboard's focus. */
export function MoreButtons({ children }: { children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  const group = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (isOpen) group.current?.querySelector("button")?.focus();
  }, [isOpen]);
  return (
    <span ref={group} class="more-buttons">
      {isOpen ? (
        children
      ) : (
        <button
          onClick={() => {
            // What it brings up takes its place, under the second half of a double click.
            settle();
            setOpen(true);
          }}
        >
          More…
        </button>
      )}
    </span>
  );
}
