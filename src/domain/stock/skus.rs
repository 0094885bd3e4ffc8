//! Making and changing SKUs.

use serde_json::json;

use super::{moves, showing, supply};
use crate::domain::{
    Counts, Draft, Event, Listing, Part, Product, Read, Reads, Reason, Refusal, Reply, SaleName,
    Segment, Segments, Sku, SkuTerms, Stop, Units, event::changed_fields,
};

#[derive(Clone, Debug)]
pub struct Definition {
    /// Only a SKU that uses others may have none.
    pub stock: Option<Units>,
    pub sale: Option<SaleName>,
    pub segments: Segments,
    /// Distinct SKUs.
    pub uses: Vec<Part>,
    pub counts_as: i64,
    pub part_only: bool,
}

/// `None` leaves a field alone.
#[derive(Clone, Debug, Default)]
pub struct SkuChanges {
    pub sale: Option<Option<SaleName>>,
    pub segments: Option<Segments>,
    pub archived: Option<bool>,
    pub part_only: Option<bool>,
}

pub fn reads_to_create(reads: &mut Reads, sku: &Sku, new: &Definition) {
    reads.add(Read::Sku(sku.clone()));
    reads_of_definition(reads, new);
}

pub fn reads_of_definition(reads: &mut Reads, new: &Definition) {
    reads.all.extend(new.uses.iter().map(|part| Read::Sku(part.sku.clone())));
    reads.all.extend(new.sale.clone().map(Read::Sale));
}

/// `reason` is that of its opening stock.
pub fn create(
    draft: &mut Draft,
    sku: &Sku,
    new: &Definition,
    reason: &Option<Reason>,
) -> Result<Reply, Stop> {
    if draft.find_product(sku)?.is_some() {
        return Err(Refusal::SkuExists(sku.clone()).into());
    }
    let Definition { stock, sale, segments, uses, counts_as, part_only } = new.clone();
    check_can_be_part(sku, &uses, part_only)?;
    show_parts_in(draft, &sale, &uses)?;

    let stock = stock.map(Units::get);
    let segments = segments.get() as u8;
    let terms = SkuTerms {
        uses: uses.clone(),
        capped: stock.is_some(),
        counts_as,
        part_only,
        ..SkuTerms::default()
    };
    let rows = vec![Segment::default()];
    let product = Product { sale: sale.clone(), terms, supplied: 0, segments, rows };
    draft.change.rows.products.insert(sku.clone(), product);
    if let Some(stock) = stock {
        supply::enter_in_ledger(draft, sku, Counts { stock, ..Counts::default() }, reason)?;
    }
    draft.tell(Event::SkuCreated {
        sku: sku.clone(),
        stock,
        sale,
        segments,
        uses,
        counts_as,
        part_only,
    });
    Ok(Reply::Sku(listing(draft, sku)?.into()))
}

pub fn reads_to_update(reads: &mut Reads, sku: &Sku, changes: &SkuChanges) {
    reads.sku_with_parts(sku);
    reads.all.extend(changes.sale.clone().flatten().map(Read::Sale));
}

pub fn update(draft: &mut Draft, sku: &Sku, changes: &SkuChanges) -> Result<Reply, Stop> {
    let before = draft.product(sku)?.clone();
    let sale = changes.sale.as_ref().unwrap_or(&before.sale).clone();
    let segments = changes.segments.map_or(before.segments, |segments| segments.get() as u8);
    let archived = changes.archived.unwrap_or(before.terms.archived);
    let part_only = changes.part_only.unwrap_or(before.terms.part_only);
    check_can_be_part(sku, &before.terms.uses, part_only)?;
    let changed = changed_fields(
        json!({
            "sale": before.sale, "segments": before.segments,
            "archived": before.terms.archived, "part_only": before.terms.part_only,
        }),
        json!({"sale": sale, "segments": segments, "archived": archived, "part_only": part_only}),
    );
    if !changed.is_empty() {
        show_parts_in(draft, &sale, &before.terms.uses)?;
        let product = draft.edit_product(sku)?;
        product.sale = sale.clone();
        product.segments = segments;
        product.terms.archived = archived;
        product.terms.part_only = part_only;
        draft.tell(Event::SkuUpdated {
            sku: sku.clone(),
            sale,
            segments,
            archived,
            part_only,
            changed,
        });
    }
    Ok(Reply::Sku(listing(draft, sku)?.into()))
}

fn check_can_be_part(sku: &Sku, uses: &[Part], is_part: bool) -> Result<(), Refusal> {
    if is_part && !uses.is_empty() {
        return Err(Refusal::PartHasParts(sku.clone()));
    }
    Ok(())
}

/// Checks a SKU's sale and parts, and tells the parts that this sale's page will show their bundle.
fn show_parts_in(draft: &mut Draft, sale: &Option<SaleName>, parts: &[Part]) -> Result<(), Stop> {
    draft.rules(sale)?;
    for Part { sku, .. } in parts {
        check_can_be_part(sku, &draft.product(sku)?.terms.uses, true)?;
        showing::show_part_in(draft, sku, sale)?;
    }
    Ok(())
}

pub fn listing(draft: &Draft, sku: &Sku) -> Result<Listing, Stop> {
    let product = draft.product(sku)?;
    let rules = draft.rules(&product.sale)?;
    let counts = moves::sku_counts(draft, sku)?;
    Ok(counts.listing(&rules, draft.now, product.supplied, product.segments.into()))
}
