// The pieces that several stages share.

import { type ComponentChildren, Fragment, type JSX } from "preact";
import type { Words } from "./texts";
import type { Choice } from "./visit";

interface ButtonProps {
  children: ComponentChildren;
  onPress?: () => void;
  quiet?: boolean;
}

/** Without `onPress` it is off, but keeps the keyboard's focus for when it comes on. */
export function Button({ children, onPress, quiet }: ButtonProps): JSX.Element {
  const kind = quiet ? "quiet" : "button";
  // The second half of a double click could land on the button that the first has brought up.
  const click = (event: MouseEvent): void => {
    if (event.detail < 2) onPress?.();
  };
  return (
    <button type="button" class={kind} part={kind} aria-disabled={!onPress} onClick={click}>
      {children}
    </button>
  );
}

interface CountdownProps {
  label: string;
  until: string;
  now: number;
  words: Words;
  /** Also say the date and time. */
  dated?: boolean;
}

export function Countdown({ label, until, now, words, dated }: CountdownProps): JSX.Element {
  const left = Math.max(0, Math.ceil((Date.parse(until) - now) / 1000));
  const units = [
    { name: "days", count: Math.floor(left / 86_400), shown: left >= 86_400 },
    { name: "hours", count: Math.floor(left / 3600) % 24, shown: left >= 3600 },
    { name: "minutes", count: Math.floor(left / 60) % 60, shown: true },
    { name: "seconds", count: left % 60, shown: true },
  ] as const;
  const format = {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  } as const;
  return (
    <div class="figure" part="figure" role="timer">
      <div class="caption">
        <span>{label}</span> {dated && <time dateTime={until}>{new Date(until).toLocaleString(words.locale, format)}</time>}
      </div>
      <div class="units">
        {units
          .filter(({ shown }) => shown)
          .map(({ name, count }) => (
            <span key={name}>
              <b>{String(count).padStart(2, "0")}</b> {words.say(name)}{" "}
            </span>
          ))}
      </div>
    </div>
  );
}

/** `rank` says which of several choices these items are. */
export function Lines({ groups, words }: { groups: { items: Choice[]; rank?: number }[]; words: Words }): JSX.Element {
  return (
    <dl class="lines" part="lines">
      {groups.map(({ items, rank }) => (
        <Fragment key={rank}>
          <dt>{words.say(rank ? "choice_ranked" : "choice", { rank })}</dt>
          {items.map(({ sku, quantity }) => (
            <dd key={sku}>{words.say("line", { count: quantity, name: words.name(sku) })}</dd>
          ))}
        </Fragment>
      ))}
    </dl>
  );
}
