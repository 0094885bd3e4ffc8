// A titled box, which is also the place where the results of its actions show.

import { signal } from "@preact/signals";
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { dismiss, type Notice, notices } from "../api/notices";
import { route } from "../route";

export const Place = createContext("");
const shownPlaces = signal<readonly string[]>([]);

interface Props {
  title: string;
  /** Makes this the page's heading, and says what kind of thing it names. */
  kind?: string;
  badge?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, kind, badge, actions, children }: Props): VNode {
  const place = JSON.stringify([route.value.path.slice(0, 2), title]);
  useLayoutEffect(() => {
    shownPlaces.value = [...shownPlaces.peek(), place];
    if (kind !== undefined) document.title = `${title} · flashstock`;
    return () => (shownPlaces.value = shownPlaces.peek().filter((other) => other !== place));
  }, [place, kind, title]);
  const Heading = kind === undefined ? "h2" : "h1";
  return (
    <Place.Provider value={place}>
      <section class="card" tabIndex={-1} aria-label={kind ? `${kind} ${title}` : title}>
        <header>
          <div class="title">
            {kind && <p class="kind">{kind}</p>}
            <Heading>
              <bdi>{title}</bdi>
            </Heading>
            {badge}
          </div>
          {actions && <div class="buttons">{actions}</div>}
        </header>
        <Notices list={notices.value.filter((notice) => notice.place === place)} />
        {children}
      </section>
    </Place.Provider>
  );
}

/** Those whose place is on another page. */
export const StrayNotices = (): VNode => (
  <Notices list={notices.value.filter(({ place }) => !shownPlaces.value.includes(place))} />
);

const Notices = ({ list }: { list: Notice[] }): VNode => (
  <div class="notices" aria-live="polite">
    {list.map(({ id, text, tone }) => (
      <div key={id} class={`notice ${tone}`} role={tone === "bad" ? "alert" : undefined}>
        <p>{text}</p>
        <button
          class="link"
          onClick={(event) => {
            event.currentTarget.closest<HTMLElement>("[tabindex]")?.focus();
            dismiss(id);
          }}
        >
          Dismiss
        </button>
      </div>
    ))}
  </div>
);
