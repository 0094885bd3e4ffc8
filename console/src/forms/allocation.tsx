// Setting units aside, and letting them go.

import type { VNode } from "preact";
import { ok, POST } from "../api/client";
import { quoted, units } from "../format";
import { Lines, NameField } from "../ui/fields";
import { Form } from "../ui/Form";

export const SetAside = ({ sku, sale }: { sku?: string; sale?: string }): VNode => (
  <Form
    title="Set units aside"
    verb="Set them aside"
    id="new-allocation"
    initial={{ "sku.0": sku }}
    plan={(read) => {
      const body = { allocation: read.required("name", read.text("name")), items: read.someLines() };
      return {
        id: `new-allocation:${body.allocation}`,
        what: `Set ${units(body.items)} aside for ${body.allocation}`,
        send: ({ signal }) =>
          ok(POST("/allocations", { body, signal })).then(() => `Set ${units(body.items)} aside for ${quoted(body.allocation)}.`),
      };
    }}
  >
    <NameField name="name" label="For whom" hint="Such as “press”. Only orders that name it get these units." />
    <Lines label="Items" inSale={sale} />
  </Form>
);

export const Release = ({ allocation }: { allocation: string }): VNode => (
  <Form
    title={`Release ${allocation}`}
    verb="Release it"
    id={`release:${allocation}`}
    warning="What is left goes on sale at once. The allocation is closed, and its name cannot be used again."
    plan={() => ({
      what: `Release ${allocation}`,
      send: ({ signal }) =>
        ok(POST("/allocations/{allocation}/release", { params: { path: { allocation } }, body: {}, signal })).then(
          () => `${quoted(allocation)} is released.`,
        ),
    })}
  />
);
