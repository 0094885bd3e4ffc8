// Trying a webhook endpoint again, and moving it.

import type { VNode } from "preact";
import type { Action } from "../api/actions";
import { ok, POST } from "../api/client";
import type { Webhook } from "../api/types";
import { quoted } from "../format";
import { NumberField } from "../ui/fields";
import { Form } from "../ui/Form";

export const retryWebhook = (name: string): Action => ({
  id: `retry:${name}`,
  what: `Retry the webhook ${name}`,
  send: ({ signal }) =>
    ok(POST("/webhooks/{name}/retry", { params: { path: { name } }, body: {}, signal })).then(
      () => `${quoted(name)} is tried again where it stopped. Its state shows whether that works.`,
    ),
});

export const MoveWebhook = ({ webhook: { name, after } }: { webhook: Webhook }): VNode => (
  <Form
    title={`Move the webhook ${name}`}
    verb="Send from there"
    id={`seek:${name}`}
    plan={(read) => {
      const body = { after: read.count("after", 0, Number.MAX_SAFE_INTEGER) };
      return {
        what: `Move the webhook ${name}`,
        send: ({ signal }) =>
          ok(POST("/webhooks/{name}/seek", { params: { path: { name } }, body, signal })).then(
            () => `${quoted(name)} goes on after event ${body.after}.`,
          ),
      };
    }}
  >
    <NumberField
      name="after"
      label="After this event"
      hint={`It was at ${after} when you opened this. An earlier one sends events again, which cannot be called back. A later one skips some.`}
    />
  </Form>
);
