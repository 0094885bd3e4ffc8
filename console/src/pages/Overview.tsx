import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import { useLive } from "../api/live";
import { Events } from "../panels/Events";
import { Sales } from "../panels/Sales";
import { Totals, useTotals } from "../panels/Totals";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";

export function Overview(): VNode {
  const feed = useLive([], ({ signal }) => ok(GET("/events", { params: { query: { last: 8 } }, signal })));
  return (
    <>
      <Card kind="" title="Overview">
        <Totals live={useTotals(undefined, 2000)}>
          <p class="hint">Units of all SKUs, in any sale or in none. A ticket or a bundle counts as the units that it takes.</p>
        </Totals>
      </Card>
      <div class="split">
        <Sales />
        <Card title="Recent events">
          <Loaded live={feed}>{({ events }) => <Events events={events.toReversed()} />}</Loaded>
        </Card>
      </div>
    </>
  );
}
