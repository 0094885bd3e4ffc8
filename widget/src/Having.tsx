// For a buyer who has a hold, an offer or a place in line.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Choosing, type Context } from "./Choosing";
import { Button, Countdown, Lines } from "./parts";
import { type Entry, type Hold, moreAt, offeredRank } from "./stage";
import type { TextName } from "./texts";
import type { Choice, Choices } from "./visit";

export function Holding({
  hold,
  checkOut,
  ...context
}: Context & { hold: Hold; checkOut: (orderId: string) => void }): JSX.Element {
  const { visit, now, words } = context;
  const summary = (
    <>
      {/* In payment, the hold outlasts the shop's own deadline, so its end would mislead. */}
      {!hold.in_payment && hold.expires_at && (
        <Countdown label={words.say("time_left")} until={hold.expires_at} now={now} words={words} />
      )}
      <Lines groups={[{ items: hold.items, rank: offeredRank(hold, visit.facts.me?.entry) }]} words={words} />
      <Button
        onPress={() => {
          checkOut(hold.id);
        }}
      >
        {words.say(hold.in_payment ? "resume" : "checkout")}
      </Button>
    </>
  );
  if (hold.in_payment) return summary;
  return (
    <Changeable
      context={context}
      from={hold.items.length === 1 ? hold.items : undefined}
      isHold
      save={([choice]) => visit.changeHold(hold.id, choice)}
      giveUpLabel="give_up"
      giveUp={() => visit.giveUp("orders", hold.id)}
    >
      {summary}
    </Changeable>
  );
}

export function Waiting({ entry, isDrawn, ...context }: Context & { entry: Entry; isDrawn: boolean }): JSX.Element {
  const { visit, sale, now, words } = context;
  const position = visit.facts.standing?.position;
  const hasSeveral = entry.choices.length > 1;
  const groups = entry.choices.map((choice, place) => ({ items: [choice], rank: hasSeveral ? place + 1 : undefined }));
  const more = moreAt(sale, entry);
  return (
    <Changeable
      context={context}
      from={entry.choices}
      isHold={false}
      save={(choices) => visit.changeEntry(entry.id, choices)}
      giveUpLabel={isDrawn ? "leave" : "withdraw"}
      giveUp={() => visit.giveUp("entries", entry.id)}
    >
      {!isDrawn && sale.starts_at && (
        <Countdown label={words.say("draw_in")} until={sale.starts_at} now={now} words={words} dated />
      )}
      {isDrawn && position && (
        <div class="figure" part="figure">
          <div class="caption">
            <span>{words.say(hasSeveral ? "place_for" : "place", { name: words.name(entry.sku) })}</span>
          </div>
          <div class="units">
            <b>{position.toLocaleString(words.locale)}</b>
          </div>
        </div>
      )}
      {isDrawn && more && <Countdown label={words.say("more_in")} until={more} now={now} words={words} dated />}
      <Lines groups={groups} words={words} />
    </Changeable>
  );
}

interface ChangeableProps {
  context: Context;
  children: ComponentChildren;
  from: Choice[] | undefined;
  isHold: boolean;
  save: (choices: Choices) => Promise<void>;
  giveUpLabel: TextName;
  giveUp: () => Promise<void>;
}

function Changeable({ context, children, from, isHold, save, giveUpLabel, giveUp }: ChangeableProps): JSX.Element {
  const { visit, words } = context;
  const [mode, setMode] = useState<"showing" | "changing" | "asking">("showing");
  const switchTo = (next: typeof mode, label: TextName): JSX.Element => (
    <Button
      key={label}
      quiet
      onPress={() => {
        visit.failure = undefined;
        setMode(next);
      }}
    >
      {words.say(label)}
    </Button>
  );
  const finish = async (change: Promise<void>): Promise<void> => {
    await change;
    if (!visit.failure) setMode("showing");
  };

  if (mode === "changing" && from) {
    return (
      <>
        <Choosing {...context} change={{ from, isHold, save: (choices) => void finish(save(choices)) }} />
        <div class="row">{switchTo("showing", "back")}</div>
      </>
    );
  }
  return (
    <>
      {children}
      {mode === "asking" && (
        <p class="notice" part="notice" role="alert">
          {words.say("sure")}
        </p>
      )}
      {mode === "asking" ? (
        <div class="row">
          {switchTo("showing", "sure_no")}
          <Button quiet onPress={visit.busy ? undefined : () => void finish(giveUp())}>
            {words.say(visit.busy ? "working" : "sure_yes")}
          </Button>
        </div>
      ) : (
        <div class="row">
          {from && switchTo("changing", "change")}
          {switchTo("asking", giveUpLabel)}
        </div>
      )}
    </>
  );
}
