// Buyers and references are matched exactly. This offers those that differ only in letter case or in spaces.

import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { quoted } from "../format";
import { href } from "../route";

type Kind = "buyers" | "references";

export const referencePage = (reference: string): string => `${href("orders")}?reference=${encodeURIComponent(reference)}`;

export function OtherSpellings({ text, of }: { text: string; of?: Kind }): VNode | null {
  const live = useLive([text], ({ signal }) => ok(GET("/spellings", { params: { query: { text } }, signal })), {
    everyMs: Infinity,
    delayMs: 200,
  });
  const others = (kind: Kind): string[] =>
    (of ?? kind) === kind ? (live.data.value?.[kind] ?? []).filter((name) => name !== text) : [];
  const links = [
    ...others("buyers").map((name) => ({ title: `the buyer ${quoted(name)}`, address: href("buyers", name) })),
    ...others("references").map((name) => ({ title: `the reference ${quoted(name)}`, address: referencePage(name) })),
  ];
  if (links.length === 0) return null;
  return (
    <p>
      Did you mean{" "}
      {links.map(({ title, address }, place) => [
        place > 0 && " or ",
        <a key={address} href={address}>
          <bdi>{title}</bdi>
        </a>,
      ])}
      ?
    </p>
  );
}
