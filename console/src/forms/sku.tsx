// Making a SKU, moving it and archiving it.

import type { VNode } from "preact";
import type { Action } from "../api/actions";
import { ok, PATCH, POST } from "../api/client";
import type { Listing, Schemas } from "../api/types";
import { counted, quoted } from "../format";
import { Lines, More, NameField, NumberField, Pick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Mistake, MOST_UNITS } from "../ui/reader";

export const setOnSku = (sku: string, body: Schemas["SkuPatch"], verb: string, done: string): Action => ({
  id: `sku:${sku}:${verb}`,
  what: `${verb} ${sku}`,
  send: ({ signal }) =>
    ok(PATCH("/skus/{sku}", { params: { path: { sku } }, body, signal })).then(() => `${quoted(sku)} ${done}.`),
});

const SaleField = ({ sale }: { sale?: string }): VNode => (
  <Pick
    kind="sale"
    name="sale"
    label="Sale"
    hint={
      sale
        ? "That sale's times and limits apply."
        : "In no sale, it is on sale at once, to anybody and with no limit. You can move it later."
    }
  />
);

const SegmentsField = (): VNode => (
  <NumberField
    name="segments"
    label="Segments"
    hint="Leave it at 1, unless several instances sell this one SKU from a distant database."
  />
);

export const NewSku = ({ sale }: { sale?: string }): VNode => (
  <Form
    title="New SKU"
    verb="Create the SKU"
    id="new-sku"
    initial={{ sale, segments: "1", counts_as: "1" }}
    plan={(read) => {
      const sku = read.required("name", read.text("name"));
      const [stock, uses] = [read.whole("units", 0, MOST_UNITS), read.lines()];
      if (stock === undefined && uses.length === 0) throw new Mistake("units", "Fill this in. It may be 0.");
      const body = {
        sku,
        stock,
        uses,
        sale: read.exact("sale"),
        segments: read.whole("segments", 1, 64),
        counts_as: read.whole("counts_as", 0, 1000),
      };
      return {
        id: `new-sku:${sku}`,
        what: `Create the SKU ${sku}`,
        send: ({ signal }) =>
          ok(POST("/skus", { body, signal })).then(
            (made) => `Created ${quoted(sku)}, with ${counted(made.stock, "unit")} to sell.`,
          ),
      };
    }}
  >
    {(values) => (
      <>
        <NameField name="name" label="Name" hint="Exactly as your shop spells it. It cannot be changed." />
        <NumberField name="units" label="Stock" />
        <SaleField sale={values.sale} />
        <More title="Shared capacity, bundles and more">
          <Lines
            label="Each unit also takes"
            hint="Such as one place on the floor. Leave Stock empty if these alone bound it. This cannot be changed later."
          />
          <NumberField
            name="counts_as"
            label="Counts against limits as"
            hint="4 for a family ticket, 0 for parking. This cannot be changed later."
          />
          <SegmentsField />
        </More>
      </>
    )}
  </Form>
);

export const EditSku = ({ listing: { sku, sale, segments } }: { listing: Listing }): VNode => (
  <Form
    title={`Edit ${sku}`}
    verb="Save"
    id={`sku:${sku}`}
    initial={{ sale: sale ?? "", segments: String(segments) }}
    plan={(read) =>
      setOnSku(
        sku,
        {
          sale: read.isChanged("sale") ? (read.exact("sale") ?? null) : undefined,
          segments: read.isChanged("segments") ? read.count("segments", 1, 64) : undefined,
        },
        "Change",
        "is saved",
      )
    }
  >
    {(values) => (
      <>
        <SaleField sale={values.sale} />
        <More>
          <SegmentsField />
        </More>
      </>
    )}
  </Form>
);

export const AddSkuToSale = ({ sale }: { sale: string }): VNode => (
  <Form
    title={`Move a SKU into ${sale}`}
    verb="Move it"
    id="move-sku"
    plan={(read) => setOnSku(read.required("sku", read.exact("sku")), { sale }, "Move", `is now in ${quoted(sale)}`)}
  >
    <Pick kind="sku" name="sku" label="SKU" hint="It leaves any other sale." />
  </Form>
);

export const ArchiveSku = ({ sku }: { sku: string }): VNode => (
  <Form
    title={`Archive ${sku}`}
    verb="Archive"
    id={`sku:${sku}`}
    plan={() => setOnSku(sku, { archived: true }, "Archive", "is archived")}
  >
    <p>
      It cannot be bought, and your shop's pages no longer find it. Its orders stay, and bundles go on using it. You can restore
      it later.
    </p>
  </Form>
);
