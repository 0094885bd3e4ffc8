// A waitlist's draw, and the text that lets anybody check it.

import type { VNode } from "preact";
import type { Live } from "../api/live";
import type { Draw as DrawFacts, Sale } from "../api/types";
import { counted, moment, quoted } from "../format";
import { GiveValue } from "../forms/waitlist";
import { drawStanding } from "../state/draw";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Copyable, publicAddress, PublicAddressField } from "../ui/Copyable";
import { More } from "../ui/fields";
import { Loaded } from "../ui/Loaded";
import { Facts, Time } from "../ui/values";

export function Draw({ sale, live }: { sale: Sale; live: Live<DrawFacts> }): VNode {
  const standing = live.data.value && drawStanding(sale, live.data.value);
  return (
    <Card
      title="Draw"
      actions={
        standing?.takesValue && (
          <FormButton needs="admin" tone="primary" form={<GiveValue sale={sale} />}>
            Give the public value
          </FormButton>
        )
      }
    >
      <Loaded live={live}>
        {(draw) => (
          <>
            <p class={standing?.tone === "warn" ? "notice warn" : undefined}>{standing?.text}</p>
            <Facts
              facts={[
                draw.drawn_at !== null && [
                  "Drawn",
                  <>
                    <Time at={draw.drawn_at} />, among {counted(draw.entrants ?? 0, "entry", "entries")}
                  </>,
                ],
                !!draw.public_value && ["Public value", <bdi>{draw.public_value}</bdi>],
                ["Commitment", <code>{draw.commitment}</code>],
              ]}
            />
            <More title={draw.drawn_at ? "Text to publish, with the check" : "Text to publish before the draw"}>
              <PublicAddressField />
              <Copyable what="the text" text={draw.drawn_at ? result(draw) : promise(draw)} />
            </More>
          </>
        )}
      </Loaded>
    </Card>
  );
}

const record = ({ sale }: DrawFacts): string => `${publicAddress()}/sales/${encodeURIComponent(sale)}/draw`;

const inShell = (text: string): string => (/^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function promise(draw: DrawFacts): string {
  const value = draw.wait_for_value ? ", and a public value that nobody can foresee: [say which]" : "";
  return `The draw for ${quoted(draw.sale)} will use a secret seed that is fixed already${value}.
The seed's SHA-256 is ${draw.commitment}.
Afterwards, the seed and the order of the entries will be at ${record(draw)}, for anybody to check.`;
}

function result(draw: DrawFacts): string {
  const { sale, drawn_at, entrants, seed, commitment, public_value } = draw;
  const value = public_value ? ` --public-value=${inShell(public_value)}` : "";
  const lines = [
    `${quoted(sale)} was drawn on ${moment(drawn_at ?? 0)}, among ${counted(entrants ?? 0, "entry", "entries")}.`,
    `Seed: ${seed ?? ""}`,
    `Its SHA-256: ${commitment}`,
    public_value && `Public value: ${public_value}`,
    `The entries, in their drawn order: ${record(draw)}`,
    "To check the draw, run:",
    `flashstock draw verify --url ${inShell(publicAddress())} --commitment ${commitment}${value} -- ${inShell(sale)}`,
  ];
  return lines.filter(Boolean).join("\n");
}
