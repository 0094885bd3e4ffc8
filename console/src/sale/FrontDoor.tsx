// Whether buyers' own browsers can use a sale, and the widget that takes them through it.

import { createElement, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { GET, ok, SERVICE_URL } from "../api/client";
import { useLive } from "../api/live";
import type { Sale, Schemas } from "../api/types";
import { listed } from "../format";
import { EditSale } from "../forms/sale";
import { needsOfPasses } from "../state/readiness";
import { isOver, phaseInWords, phaseOf } from "../state/sale";
import { FormButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Copyable, publicAddress, PublicAddressField } from "../ui/Copyable";
import { Loaded } from "../ui/Loaded";
import { Table } from "../ui/Table";
import { Pill } from "../ui/values";

export function FrontDoor({ sale }: { sale: Sale }): VNode {
  const live = useLive([], ({ signal }) => ok(GET("/front-door", { signal })), { everyMs: 30_000 });
  const takesPasses = live.data.value && needsOfPasses(sale, live.data.value).every(({ isMet }) => isMet);
  return (
    <div class="split">
      <div class="loaded">
        <Card
          title="Front door"
          badge={
            takesPasses !== undefined &&
            !isOver(sale) && <Pill tone={takesPasses ? "good" : "plain"}>{takesPasses ? "Takes passes" : "Takes no passes"}</Pill>
          }
          actions={
            !isOver(sale) && (
              <FormButton needs="admin" form={<EditSale sale={sale} unfolded />}>
                Set the limit and the minutes
              </FormButton>
            )
          }
        >
          <p class="muted">
            With a pass that your shop signs, a buyer's browser holds units or joins the waitlist by itself. Only those who get
            some reach your checkout.{phaseOf(sale) !== "open" && ` This sale ${phaseInWords(sale)}.`}
          </p>
          <Loaded live={live}>{(settings) => <Needs sale={sale} settings={settings} />}</Loaded>
        </Card>
        <Card title="For your page">
          <PublicAddressField />
          <Copyable what="the snippet" text={snippet(sale.sale)} />
          <p class="hint">Put each buyer's own pass in place of PASS, and your checkout's address in place of the example.</p>
        </Card>
      </div>
      <Card title="Preview">
        <p class="hint">The widget, live, as somebody without a pass sees it.</p>
        <Widget sale={sale.sale} />
      </Card>
    </div>
  );
}

function Needs({ sale, settings }: { sale: Sale; settings: Schemas["FrontDoor"] }): VNode {
  const origins = settings.cors_origins;
  return (
    <>
      <Table
        rows={needsOfPasses(sale, settings)}
        keyOf={({ what }) => what}
        empty=""
        columns={[
          { title: "It needs", cell: ({ what }) => what },
          { title: "State", cell: ({ isMet }) => <Pill tone={isMet ? "good" : "warn"}>{isMet ? "Set" : "Missing"}</Pill> },
          { title: "Note", cell: ({ detail }) => detail },
        ]}
      />
      {origins.length === 0 ? (
        <p class="notice warn">
          Only a page at the service's own address can call it. For your shop's page, whoever runs the service sets
          FLASHSTOCK_CORS_ORIGINS.
        </p>
      ) : (
        <p class="hint">{origins.includes("*") ? "Any page" : `Pages at ${listed(origins)}`} may call the service.</p>
      )}
    </>
  );
}

const inAttribute = (text: string): string => text.replace(/[&"<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const snippet = (sale: string): string => `<script src="${inAttribute(publicAddress())}/widget.js" async></script>
<flashstock-sale sale="${inAttribute(sale)}" pass="PASS"
  checkout-url="https://shop.example/pay"></flashstock-sale>`;

function Widget({ sale }: { sale: string }): VNode {
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => {
    // The content security policy lets no string become a script element's source.
    import(`${SERVICE_URL}widget.js`).catch(() => {
      setFailed(true);
    });
  }, []);
  if (hasFailed) return <p class="notice bad">The widget could not be fetched. Reload the page to try again.</p>;
  return <>{createElement("flashstock-sale", { sale, "service-url": SERVICE_URL })}</>;
}
