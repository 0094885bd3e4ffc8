// The audit, which runs only when it is asked for.

import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { GET, ok } from "../api/client";
import type { Schemas } from "../api/types";
import { sentence } from "../api/wording";
import { serviceNow } from "../clock";
import { counted, moment } from "../format";
import { ActionButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Table } from "../ui/Table";
import { Link, OrderLink, Pill } from "../ui/values";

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
  async send({ signal }: { signal: AbortSignal }): Promise<undefined> {
    verdict.value = { ...(await ok(GET("/audit", { signal }))), at: serviceNow() };
    return undefined;
  },
};

export function Audit(): VNode {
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
        <p role="status">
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
