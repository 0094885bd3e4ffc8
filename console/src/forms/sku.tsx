// Making a SKU, moving it and archiving it.

import type { VNode } from "preact";
import type { Action } from "../api/actions";
import { ok, PATCH, POST } from "../api/client";
import type { Listing, Schemas } from "../api/types";
import { counted, quoted } from "../format";
import { rulesInWords } from "../state/sku";
import { More, NameField, NumberField, Pick, Tick } from "../ui/fields";
import { Form } from "../ui/Form";
import { Lines } from "../ui/Lines";
import { Mistake, MOST_COUNTED, MOST_UNITS, type Values } from "../ui/reader";

export const setOnSku = (sku: string, body: Schemas["SkuPatch"], verb: string, done: string): Action => ({
  id: `sku:${sku}:${verb}`,
  what: `${verb} ${sku}`,
  send: ({ signal }) =>
    ok(PATCH("/skus/{sku}", { params: { path: { sku } }, body, signal })).then(() => `${quoted(sku)} ${done}.`),
});

const SaleField = ({ values }: { values: Values }): VNode => (
  <Pick kind="sale" name="sale" label="Sale" hint={rulesInWords(Boolean(values.sale), Boolean(values.part_only))} />
);

const PartOnlyField = (): VNode => (
  <Tick name="part_only" label="Part only" hint="Such as a concert's floor: other SKUs use it, and nobody can order it itself." />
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
      const sku = read.required("name", read.newName("name"));
      const stock = read.whole("units", 0, MOST_UNITS);
      const uses = read.lines();
      const part_only = read.isChecked("part_only");
      if (part_only && uses.length > 0) throw new Mistake("part_only", "A part cannot take other SKUs itself.");
      if (stock === undefined && uses.length === 0) throw new Mistake("units", "Fill this in. It may be 0.");
      const body = {
        sku,
        stock,
        uses,
        part_only,
        sale: read.exact("sale"),
        segments: read.whole("segments", 1, 64),
        counts_as: read.whole("counts_as", 0, MOST_COUNTED),
      };
      return {
        id: `new-sku:${sku}`,
        what: `Create the SKU ${sku}`,
        send: ({ signal }) =>
          ok(POST("/skus", { body, signal })).then(
            (made) => `Created ${quoted(sku)}, with ${counted(made.stock, "unit")} in stock.`,
          ),
      };
    }}
  >
    {(values) => (
      <>
        <NameField name="name" label="Name" hint="Exactly as your shop spells it. It cannot be changed." />
        <NumberField name="units" label="Stock" />
        <SaleField values={values} />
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
          <PartOnlyField />
          <SegmentsField />
        </More>
      </>
    )}
  </Form>
);

export const EditSku = ({ listing: { sku, sale, segments, uses, part_only } }: { listing: Listing }): VNode => (
  <Form
    title={`Edit ${sku}`}
    verb="Save"
    id={`sku:${sku}`}
    initial={{ sale: sale ?? "", segments: String(segments), part_only: part_only ? "on" : undefined }}
    plan={(read) =>
      setOnSku(
        sku,
        {
          sale: read.isChanged("sale") ? (read.exact("sale") ?? null) : undefined,
          segments: read.isChanged("segments") ? read.count("segments", 1, 64) : undefined,
          part_only: read.isChanged("part_only") ? read.isChecked("part_only") : undefined,
        },
        "Change",
        "is saved",
      )
    }
  >
    {(values) => (
      <>
        <SaleField values={values} />
        <More open={part_only}>
          {uses.length === 0 && <PartOnlyField />}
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
    <Pick kind="sku" name="sku" label="SKU" hint="It leaves any other sale, which keeps the orders that it has had." />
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
