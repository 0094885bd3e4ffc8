//! Whether an entry *fits*: it waits, its SKU is in the sale and has the stock, and the limits have room.
//!
//! The load's search only finds candidates. This alone judges them.

use crate::domain::{
    Counts, Draft, Entry, EntryStatus, Phase, Refusal, Stop,
    books::stop::is_allowed,
    orders::{limits, order::UnitsBySale},
    stock::moves,
};

pub fn fits(draft: &Draft, entry: &Entry) -> Result<bool, Stop> {
    let wanted = moves::of_lines(draft, [(&entry.sku, Counts::held(entry.quantity))])?;
    Ok(entry.status == EntryStatus::Waiting
        && is_allowed(check_wish(draft, entry))?
        && is_allowed(moves::check_stock(draft, &wanted, None))?)
}

/// All but the stock, which is what joining checks.
pub fn check_wish(draft: &Draft, entry: &Entry) -> Result<(), Stop> {
    let Entry { sale, sku, quantity, buyer, .. } = entry;
    let product = draft.product(sku)?;
    if product.terms.phase(&draft.rules(&product.sale)?, draft.now) == Phase::Archived {
        return Err(Refusal::Archived(sku.clone()).into());
    }
    if product.sale.as_ref() != Some(sale) {
        return Err(Refusal::NotInSale { sale: sale.clone(), sku: sku.clone() }.into());
    }
    let wanted = UnitsBySale::from([(sale.clone(), quantity * product.terms.counts_as)]);
    limits::check(draft, &wanted, &UnitsBySale::new(), buyer)
}
