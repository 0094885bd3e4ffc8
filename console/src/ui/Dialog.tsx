// The one dialog. It lives outside the pages, so that no refresh disturbs what is being typed.

import { signal } from "@preact/signals";
import { createContext, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { route } from "../route";
import { Place } from "./Card";

const opened = signal<{ form: VNode; place: string; serial: number } | undefined>(undefined);
let serial = 0;

/** Closes the dialog that a form is in. Undefined for a form on a page. */
export const Close = createContext<(() => void) | undefined>(undefined);

export function openDialog(form: VNode, place: string): void {
  opened.value = { form, place, serial: ++serial };
}

export function closeDialog(): void {
  opened.value = undefined;
}

route.subscribe(closeDialog);

export function Dialog(): VNode {
  const element = useRef<HTMLDialogElement>(null);
  const current = opened.value;
  useLayoutEffect(() => {
    if (current) element.current?.showModal();
    else element.current?.close();
  }, [current]);
  return (
    <dialog ref={element} aria-labelledby="dialog-title" onCancel={closeDialog}>
      {current && (
        <Place.Provider key={current.serial} value={current.place}>
          <Close.Provider value={closeDialog}>{current.form}</Close.Provider>
        </Place.Provider>
      )}
    </dialog>
  );
}
