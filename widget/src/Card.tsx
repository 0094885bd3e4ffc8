// The whole widget, at one moment.

import type { JSX } from "preact";
import { Choosing, type Context } from "./Choosing";
import { Holding, Waiting } from "./Having";
import { Button, Countdown } from "./parts";
import { boughtUnits, moreAt, offeredRank, openHold, opensAt, saleState, type Stage } from "./stage";
import { type TextName, TEXTS } from "./texts";

type Props = Omit<Context, "sale"> & { stage: Stage; checkOut: (orderId: string) => void };

const GOOD_NEWS: Stage[] = ["entered", "offered", "held", "bought"];
const IN_LINE: Stage[] = ["entered", "drawing", "waiting", "passed_over"];

export function Card({ stage, checkOut, ...rest }: Props): JSX.Element {
  const { visit, now, words } = rest;
  const { sale, me, pass } = visit.facts;
  const context = sale && stage !== "loading" && stage !== "cancelled" ? { ...rest, sale } : undefined;
  const state = sale && saleState(sale, me, now);
  let badge: TextName | undefined;
  if (stage === "cancelled") badge = "badge_cancelled";
  else if (context && state && !GOOD_NEWS.includes(stage))
    badge = `badge_${state === "upcoming" && sale.waitlist ? "draw_open" : state}`;

  const hold = openHold(me, now);
  const entry = IN_LINE.includes(stage) ? me?.entry : undefined;
  const mayChoose = !hold && !entry && state !== "ended" && me?.remaining !== 0;
  const opening = sale && state === "upcoming" && (sale.waitlist ? sale.starts_at : opensAt(sale, me));
  const more = sale && !opening && moreAt(sale, undefined);

  let message: TextName = stage;
  if (sale?.waitlist && `${stage}_with_list` in TEXTS) message = `${stage}_with_list` as TextName;
  if (stage === "lapsed" && mayChoose && (state === "on_sale" || sale?.waitlist)) message = "lapsed_with_choice";
  if (message === "sold_out" && more) message = "sold_out_with_more";
  if (stage === "offered" && hold && (offeredRank(hold, me?.entry) ?? 1) > 1) message = "offered_fallback";
  if (stage === "cancelled" && me && boughtUnits(me) > 0) message = "cancelled_with_order";

  let notice: string | undefined;
  if (pass === "refused") notice = words.say("pass_refused");
  else if (visit.isOffline) notice = words.say("offline");
  else if (visit.failure === "unreachable") notice = words.say("unreachable");
  else if (visit.failure) notice = words.refusal(visit.failure.code, visit.failure.limit);

  return (
    <div class="card" part="card">
      {badge && (
        <div class={`badge ${badge}`} part="badge">
          {words.say(badge)}
        </div>
      )}
      <div role="status" class={GOOD_NEWS.includes(stage) ? "good-news" : undefined}>
        <h2 part="title" tabIndex={-1}>
          {words.say(`${stage}_title`)}
        </h2>
        <p>{words.say(message, { minutes: Math.max(1, Math.floor((sale?.waitlist?.offer_seconds ?? 0) / 60)) })}</p>
      </div>
      {context && hold && <Holding key={hold.id} {...context} hold={hold} checkOut={checkOut} />}
      {context && entry && <Waiting key={entry.id} {...context} entry={entry} isDrawn={stage !== "entered"} />}
      {context && mayChoose && opening && (
        <Countdown label={words.say(sale.waitlist ? "draw_in" : "opens_in")} until={opening} now={now} words={words} dated />
      )}
      {context && mayChoose && more && <Countdown label={words.say("more_in")} until={more} now={now} words={words} dated />}
      {context && mayChoose && <Choosing {...context} />}
      {notice && (
        <p class="notice" part="notice" role="alert">
          {notice}
        </p>
      )}
      {pass === "refused" && <Button onPress={location.reload.bind(location)}>{words.say("reload")}</Button>}
    </div>
  );
}
