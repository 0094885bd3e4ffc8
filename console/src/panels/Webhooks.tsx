// The webhook endpoints.

import type { VNode } from "preact";
import type { Live } from "../api/live";
import type { Webhook } from "../api/types";
import { sentence } from "../api/wording";
import { MoveWebhook, retryWebhook } from "../forms/webhook";
import { lagInWords, webhookState } from "../state/webhook";
import { ActionButton, FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { StatePill, Time } from "../ui/values";

export const Webhooks = ({ live }: { live: Live<Webhook[]> }): VNode => (
  <Card title="Webhooks">
    <Loaded live={live}>
      {(webhooks) => (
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
            { title: "State", cell: (webhook) => <StatePill state={webhookState(webhook)} /> },
            { title: "Behind by", cell: lagInWords },
            { title: "Last success", cell: ({ delivered_at }) => (delivered_at ? <Time at={delivered_at} /> : "None known") },
            { title: "Last error", cell: (webhook) => <LastError webhook={webhook} /> },
            { title: "Actions", kind: "buttons", cell: (webhook) => <Actions webhook={webhook} /> },
          ]}
        />
      )}
    </Loaded>
  </Card>
);

function LastError({ webhook: { last_error, last_error_at } }: { webhook: Webhook }): VNode {
  if (!last_error || !last_error_at) return <>None</>;
  return (
    <>
      <bdi>{sentence(last_error.replace(/until a.* seek/, "until you retry or move it"))}</bdi>
      <p class="hint">
        <Time at={last_error_at} />
      </p>
    </>
  );
}

function Actions({ webhook }: { webhook: Webhook }): VNode {
  const { name, enabled, failures } = webhook;
  return (
    <>
      {(!enabled || failures > 0) && (
        <ActionButton key="retry" needs="admin" label={`Retry ${name}`} action={retryWebhook(name)}>
          Retry
        </ActionButton>
      )}
      <FormButton key="move" needs="admin" label={`Move ${name}`} form={<MoveWebhook webhook={webhook} />}>
        Move
      </FormButton>
    </>
  );
}
