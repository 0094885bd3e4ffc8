// Entering a key. It replaces the one in use only once the service has accepted it.

import type { VNode } from "preact";
import { apiKey } from "../api/client";
import { whoHasTheKey } from "../api/session";
import type { Schemas } from "../api/types";
import { Field } from "../ui/fields";
import { Form } from "../ui/Form";
import { Mistake } from "../ui/reader";

export const KeyForm = ({ current }: { current?: Schemas["KeyHolder"] }): VNode => (
  <Form
    title={current && "Your key"}
    verb="Use this key"
    id="key"
    plan={(read) => {
      const key = read.required("key", read.text("key"));
      if (!/^[!-~]+$/.test(key)) throw new Mistake("key", "A key has only plain letters, digits and signs, and no spaces.");
      return {
        what: "Use a key",
        onlyReads: true,
        async send({ signal }) {
          const { role } = await whoHasTheKey({ headers: { Authorization: `Bearer ${key}` }, signal });
          apiKey.value = key;
          return `This key has the ${role} role.`;
        },
      };
    }}
  >
    {current && (
      <p>
        It has the <strong>{current.role}</strong> role, and is known as <bdi>{current.actor}</bdi>.{" "}
        <button type="button" class="link" onClick={() => (apiKey.value = "")}>
          Forget this key
        </button>
      </p>
    )}
    <Field
      type="password"
      name="key"
      label={current ? "Another key" : "Key"}
      autofocus
      hint="Whoever runs the service gives these out. It is kept in this tab until you close it."
    />
  </Form>
);
