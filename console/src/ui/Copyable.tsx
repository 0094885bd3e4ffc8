// A text to paste somewhere else, and the address that such texts give out.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { SERVICE_URL } from "../api/client";

const STORED = "flashstock-public-address";

const typedAddress = signal(sessionStorage.getItem(STORED) ?? SERVICE_URL);

/** Where buyers reach the service, which is seldom where the console does. It has no slash at its end. */
export const publicAddress = (): string => typedAddress.value.trim().replace(/\/+$/, "");

export function PublicAddressField(): VNode {
  const id = useId();
  return (
    <div class="field address">
      <label for={id}>The address at which buyers reach the service</label>
      <input
        id={id}
        type="url"
        value={typedAddress.value}
        onInput={({ currentTarget }) => {
          sessionStorage.setItem(STORED, (typedAddress.value = currentTarget.value));
        }}
      />
    </div>
  );
}

export function Copyable({ what, text }: { what: string; text: string }): VNode {
  const block = useRef<HTMLPreElement>(null);
  const [last, setLast] = useState<{ text: string; said: string }>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setLast({ text, said: "Copied." });
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setLast({ text, said: "It is selected. Copy it with your keyboard or menu." });
    }
  }
  return (
    <div class="copyable">
      <pre ref={block}>{text}</pre>
      <div class="buttons">
        <button onClick={() => void copy()}>Copy {what}</button>
        <span class="muted" role="status">
          {last?.text === text && last.said}
        </span>
      </div>
    </div>
  );
}
