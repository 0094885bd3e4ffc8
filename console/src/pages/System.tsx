import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { GET, ok, POST } from "../api/client";
import { sentence } from "../api/explain";
import { type Live, useLive } from "../api/live";
import type { Schemas } from "../api/types";
import { serviceNow } from "../clock";
import { counted, duration, moment, number, quoted } from "../format";
import { ActionButton, FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Choice, NumberField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Facts, Link, OrderLink, Pill, Time } from "../ui/values";

type Webhook = Schemas["Webhook"];

export const SystemPage = ({ health }: { health: Live<Schemas["Readiness"]> }): VNode => (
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
    <Webhooks />
    <Audit />
  </>
);

function Webhooks(): VNode {
  const live = useLive([], ({ signal }) => ok(GET("/webhooks", { signal })));
  return (
    <Card title="Webhooks">
      <Loaded live={live}>
        {({ webhooks }) => (
          <Table
            rows={webhooks}
            keyOf={({ name }) => name}
            empty="None is set. They are made in the service's settings."
            columns={[
              {
                title: "Endpoint",
                cell: ({ name, origin }) => (
                  <>
                    <bdi>{name}</bdi>
                    <p class="hint">{origin}</p>
                  </>
                ),
              },
              {
                title: "State",
                cell: ({ enabled, failures }) =>
                  !enabled ? (
                    <Pill tone="bad">Switched off</Pill>
                  ) : failures > 0 ? (
                    <Pill tone="warn">Failing</Pill>
                  ) : (
                    <Pill tone="good">Working</Pill>
                  ),
              },
              {
                title: "Behind by",
                cell: ({ lag_events, lag_seconds }) =>
                  lag_events ? `${counted(lag_events, "event")}, ${duration(lag_seconds)}` : "Nothing",
              },
              {
                title: "Last error",
                cell: ({ last_error, last_error_at }) =>
                  last_error_at ? (
                    <>
                      <bdi>{last_error}</bdi>
                      <p class="hint">
                        <Time at={last_error_at} />
                      </p>
                    </>
                  ) : (
                    "None"
                  ),
              },
              {
                title: "Actions",
                kind: "buttons",
                cell: (webhook) => (
                  <FormButton needs="admin" label={`Retry or move ${webhook.name}`} form={<Seek webhook={webhook} />}>
                    Retry or move
                  </FormButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

const Seek = ({ webhook: { name, after } }: { webhook: Webhook }): VNode => (
  <Form
    title={`Webhook ${name}`}
    verb="Send from there"
    id={`seek:${name}`}
    initial={{ way: "retry", after }}
    plan={(read) => {
      const body = { after: read.text("way") === "retry" ? after : read.count("after", 0, Number.MAX_SAFE_INTEGER) };
      return {
        what: `Move the webhook ${name}`,
        send: ({ signal }) =>
          ok(POST("/webhooks/{name}/seek", { params: { path: { name } }, body, signal })).then(
            () => `${quoted(name)} goes on after event ${body.after}.`,
          ),
      };
    }}
  >
    {({ way }) => (
      <>
        <Choice
          name="way"
          label="Go on from"
          options={{ retry: ["Where it stopped", "Tries at once, and switches it on"], move: ["Another event"] }}
        />
        {way === "move" && (
          <NumberField
            name="after"
            label="After this event"
            hint={`It has had all up to ${after}. An earlier one sends events again, which cannot be called back. A later one skips some.`}
          />
        )}
      </>
    )}
  </Form>
);

/** It outlives the page, since an audit may take minutes. */
const verdict = signal<(Schemas["Audit"] & { at: number }) | undefined>(undefined);

export function forgetAudit(): void {
  verdict.value = undefined;
}

const audit = {
  id: "audit",
  what: "Run the audit",
  onlyReads: true,
  timeoutMs: 600_000,
  async send({ signal }: { signal: AbortSignal }): Promise<string> {
    verdict.value = { ...(await ok(GET("/audit", { signal }))), at: serviceNow() };
    return "The audit has run.";
  },
};

function Audit(): VNode {
  const found = verdict.value;
  const count = found?.discrepancies.length ?? 0;
  return (
    <Card
      title="Audit"
      actions={
        <ActionButton needs="read" action={audit}>
          Run the audit
        </ActionButton>
      }
    >
      {!found && (
        <p class="empty">
          It recounts every unit from the orders and the stock changes. That reads every order, so it runs only when you ask.
        </p>
      )}
      {found && (
        <p>
          <Pill tone={found.ok ? "good" : "bad"}>
            {found.ok ? "Every unit is accounted for" : `${count === 1000 ? "At least " : ""}${counted(count, "problem")} found`}
          </Pill>
          <span class="muted"> as of {moment(found.at)}</span>
        </p>
      )}
      {found && !found.ok && (
        <Table
          rows={found.discrepancies}
          keyOf={(_, index) => index}
          empty=""
          columns={[
            {
              title: "Where",
              cell: ({ sku, order_id, sale, buyer, allocation, entry_id }) => (
                <>
                  {order_id && <OrderLink id={order_id} />} {sku && <Link to="skus" name={sku} />}{" "}
                  {sale && <Link to="sales" name={sale} />} {buyer && <Link to="buyers" name={buyer} />}{" "}
                  {allocation && <Link to="allocations" name={allocation} />} {entry_id}
                </>
              ),
            },
            { title: "What is wrong", cell: ({ detail }) => <bdi>{sentence(detail)}</bdi> },
          ]}
        />
      )}
    </Card>
  );
}
