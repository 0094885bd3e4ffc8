// Deleting what was never used.

import type { VNode } from "preact";
import { asFailure, DELETE, ok } from "../api/client";
import { quoted } from "../format";
import { go, href } from "../route";
import { Form } from "../ui/Form";

interface Kind {
  call: (name: string, signal: AbortSignal) => Promise<unknown>;
  needs: string;
  effect: string;
  /** The page to go on to. */
  list: string;
}

const KINDS = {
  sku: {
    call: (sku, signal) => ok(DELETE("/skus/{sku}", { params: { path: { sku } }, signal })),
    needs: "no order or waitlist entry has ever named it, and no bundle or allocation lists it",
    effect: "Its stock and its history go with it.",
    list: "skus",
  },
  sale: {
    call: (sale, signal) => ok(DELETE("/sales/{sale}", { params: { path: { sale } }, signal })),
    needs: "it has never had an order or a waitlist entry, and no SKU is in it",
    effect: "Its rules go with it.",
    list: "",
  },
  allocation: {
    call: (allocation, signal) => ok(DELETE("/allocations/{allocation}", { params: { path: { allocation } }, signal })),
    needs: "no order has ever named it",
    effect: "Whatever it has left goes back to the stock.",
    list: "skus",
  },
} satisfies Record<string, Kind>;

export function Delete({ kind, name }: { kind: keyof typeof KINDS; name: string }): VNode {
  const { call, needs, effect, list } = KINDS[kind];
  return (
    <Form
      title={`Delete ${name}`}
      verb="Delete it"
      id={`delete:${kind}:${name}`}
      warning={effect}
      plan={() => ({
        what: `Delete ${name}`,
        async send({ signal }, isRetry) {
          await call(name, signal).catch((error: unknown) => {
            if (!isRetry || asFailure(error).problem?.code !== `unknown_${kind}`) throw error;
          });
          return `${quoted(name)} is deleted, and its name is free again.`;
        },
        afterwards: () => {
          go(href(list));
        },
      })}
    >
      <p>This works only if {needs}.</p>
    </Form>
  );
}
