//! A part knows the sales that show its bundles, since its changes touch their pages and waitlists. It
//! forgets those that have ended, so that old sales cost its buyers nothing.

use crate::domain::{
    Draft, Read, SaleName, SaleUse, Sku, Stop,
    books::{change::Consequences, reads::Known},
};

/// It writes the part and the sale in any case, which fences a deletion of the one and a reopening of
/// the other.
pub fn show_part_in(draft: &mut Draft, part: &Sku, sale: &Option<SaleName>) -> Result<(), Stop> {
    let terms = &mut draft.edit_product(part)?.terms;
    let Some(sale) = sale else { return Ok(()) };
    if !terms.shown_in.contains(sale) {
        terms.shown_in = terms.shown_in.iter().chain([sale]).cloned().collect();
    }
    draft.edit_sale(sale).map(drop)
}

/// For a sale that had ended, and runs again.
pub fn show_parts_again(draft: &mut Draft, sale: &SaleName) -> Result<(), Stop> {
    let stored = draft.stored;
    // The search for its parts knows nothing of this batch.
    if draft.batch_use_of(sale).is_some_and(SaleUse::writes_row) {
        return Err(Stop::NEXT_ROUND);
    }
    stored.check_loaded(Read::Parts(sale.clone()))?;
    let sale_name = Some(sale.clone());
    stored.parts_in(sale).iter().try_for_each(|part| show_part_in(draft, part, &sale_name))
}

/// Of the parts that the draft writes anyway.
pub fn forget_ended_sales(draft: &mut Draft, follows: &mut Consequences) -> Result<(), Stop> {
    if !draft.stored.any_ended_sale {
        return Ok(());
    }
    // A commit that gives a sale a later end may land for a lease after the old one.
    let settled = draft.now.plus_micros(-draft.lease_micros);
    let mut shorter = Vec::new();
    for (sku, product) in &draft.change.rows.products {
        let mut kept = Vec::new();
        for sale in product.terms.shown_in.iter() {
            if draft.sale(sale)?.rules.has_ended(settled) {
                follows.use_sale(sale, SaleUse::Read);
            } else {
                kept.push(sale.clone());
            }
        }
        if kept.len() < product.terms.shown_in.len() {
            shorter.push((sku.clone(), kept));
        }
    }
    for (sku, kept) in shorter {
        draft.edit_product(&sku)?.terms.shown_in = kept.into();
    }
    Ok(())
}
