import type { VNode } from "preact";
import type { Live } from "../api/live";
import type { Schemas, Webhook } from "../api/types";
import { number } from "../format";
import { Audit } from "../panels/Audit";
import { Webhooks } from "../panels/Webhooks";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Facts, Pill } from "../ui/values";

interface Props {
  health: Live<Schemas["Readiness"]>;
  webhooks: Live<Webhook[]>;
}

export const SystemPage = ({ health, webhooks }: Props): VNode => (
  <>
    <Card kind="" title="System">
      <Loaded live={health}>
        {({ lock, active_lock, cache, queued }) => (
          <Facts
            facts={[
              [
                "Lock",
                lock === active_lock ? (
                  lock
                ) : (
                  <Pill tone="warn">
                    {active_lock}, as {lock} is down
                  </Pill>
                ),
              ],
              ["Stock cache", cache === "down" ? <Pill tone="warn">down</Pill> : cache],
              ["Waiting to be written", number(queued)],
            ]}
          />
        )}
      </Loaded>
      <p class="hint">
        Of the instance that answered. Without its lock or its cache, a sale goes on and stays right, but is slower.
      </p>
    </Card>
    <Webhooks live={webhooks} />
    <Audit />
  </>
);
