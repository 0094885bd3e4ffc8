// The results of actions. Each belongs to its own request, and to the place where it was asked for.

import { signal } from "@preact/signals";
import { quoted } from "../format";
import { route } from "../route";
import { apiKey } from "./client";

export interface Notice {
  id: string;
  place: string;
  text: string;
  tone: "good" | "bad" | "plain";
}

type Dated = Notice & { at: number };

const STORED = "flashstock-failures";

export const notices = signal<readonly Dated[]>(JSON.parse(sessionStorage.getItem(STORED) ?? "[]") as Dated[]);
// A failure outlasts a reload.
notices.subscribe((all) => {
  const failures = all.filter(({ tone }) => tone === "bad");
  if (failures.length > 0) sessionStorage.setItem(STORED, JSON.stringify(failures));
  else sessionStorage.removeItem(STORED);
});

export function dismiss(id: string): void {
  notices.value = notices.peek().filter((notice) => notice.id !== id);
}

/** Every sentence of ours has a buyer's id in quotes. */
export const withoutBuyer = (text: string, buyer: string): string => text.replaceAll(quoted(buyer), "an erased buyer");

export function forgetInNotices(buyer: string): void {
  const inPlace = JSON.stringify(buyer);
  notices.value = notices
    .peek()
    .map((notice) => ({
      ...notice,
      text: withoutBuyer(notice.text, buyer),
      place: notice.place.includes(inPlace) ? "" : notice.place,
    }));
}

/** A success replaces the one before it. A failure stays until it is dismissed, or is tried again. */
export function notify(notice: Notice): void {
  const stays = (old: Notice): boolean => old.id !== notice.id && !(old.tone === "good" && old.place === notice.place);
  notices.value = [...notices.peek().filter(stays), { ...notice, at: Date.now() }];
}

// A success is left behind with its page, unless it has just led to the new one.
route.subscribe(() => {
  notices.value = notices.peek().filter(({ tone, at }) => tone !== "good" || Date.now() - at < 500);
});
// Forgetting the key forgets all that was done with it.
let hadKey = false;
apiKey.subscribe((key) => {
  if (hadKey && !key) {
    notices.value = [];
    sessionStorage.clear();
  }
  hadKey = key !== "";
});
