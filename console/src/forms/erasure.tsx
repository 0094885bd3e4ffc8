// Erasing a buyer, from this tab too.

import type { VNode } from "preact";
import { forgetInDoubts } from "../api/actions";
import { ok, POST, refusal } from "../api/client";
import { forgetInNotices } from "../api/notices";
import { counted, quoted } from "../format";
import { href } from "../route";
import { NameField } from "../ui/fields";
import { Form } from "../ui/Form";
import { Mistake } from "../ui/reader";

export const Erase = ({ buyer }: { buyer: string }): VNode => (
  <Form
    title={`Erase ${buyer}`}
    verb="Erase the buyer"
    id={`erase:${quoted(buyer)}`}
    warning="Their id and references leave every order, entry and event. They lose their place on every waitlist, and their limits start again."
    plan={(read) => {
      if (read.text("buyer") !== buyer.trim()) throw new Mistake("buyer", `Type ${quoted(buyer)} to go on.`);
      return {
        what: "Erase a buyer",
        timeoutMs: 300_000,
        async send({ signal }, isRetry) {
          const { orders, entries } = await ok(POST("/buyers/{buyer}/erase", { params: { path: { buyer } }, body: {}, signal }));
          const foundNone = orders + entries === 0;
          if (foundNone && !isRetry) {
            throw refusal("No such buyer: no order or entry has exactly this id, so nobody was erased. Check its spelling.");
          }
          forgetInNotices(buyer);
          forgetInDoubts(buyer);
          if (foundNone)
            return "No order or entry has this id now. Either the first try erased them, or there was no such buyer.";
          return `The buyer is erased. This took them off ${counted(orders, "order")} and ${counted(entries, "entry", "entries")}.`;
        },
        // Their page has the name in its address and its title.
        afterwards: () => {
          location.replace(href("orders"));
        },
      };
    }}
  >
    <p>The orders keep their units. Backups, and what your shop has stored, are not reached.</p>
    <NameField name="buyer" label="Type the buyer's id" />
  </Form>
);
