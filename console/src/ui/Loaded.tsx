// Shows what a poll gave, and says so when that is old or missing.

import type { ComponentChildren, VNode } from "preact";
import type { Live } from "../api/live";
import { sentence } from "../api/wording";
import { timeOfDay } from "../format";
import { href } from "../route";
import { Card } from "./Card";

interface Props<T> {
  live: Live<T>;
  children: (data: T) => ComponentChildren;
}

export function Loaded<T>({ live, children }: Props<T>): VNode {
  const [data, failure, answeredAt] = [live.data.value, live.failure.value, live.answeredAt.value];
  if (data === undefined) {
    return failure ? <p class="notice bad">{sentence(failure.message)}</p> : <p class="empty loading">Loading…</p>;
  }
  const isStale = live.isStale.value;
  return (
    <div class={isStale ? "loaded stale" : "loaded"}>
      {isStale && <p class="as-of">Not up to date: as of {timeOfDay(answeredAt ?? 0)}</p>}
      {children(data)}
    </div>
  );
}

/** For the thing that a page is about. */
export function Subject<T>({ kind, name, ...props }: Props<T> & { kind: string; name: string }): VNode {
  if (props.live.data.value !== undefined) return <Loaded {...props} />;
  return (
    <Card kind={kind} title={name}>
      <Loaded {...props} />
      {props.live.failure.value?.isPassing === false && (
        <p>
          <a href={`${href("search")}?q=${encodeURIComponent(name)}`}>Search for it</a>, or go to the{" "}
          <a href={href()}>overview</a>.
        </p>
      )}
    </Card>
  );
}
