//! Changing what a SKU has been supplied with. Every such change is in its ledger.

use crate::domain::{AllocationName, Counts, Draft, Event, LedgerEntry, Reason, Sku, Stop};

pub fn adjust(
    draft: &mut Draft,
    sku: &Sku,
    change: Counts,
    reason: &Option<Reason>,
    allocation: Option<AllocationName>,
) -> Result<(), Stop> {
    let delta = enter_in_ledger(draft, sku, change, reason)?;
    let shortfall = draft.product(sku)?.counts().shortfall;
    let reason = reason.clone();
    draft.tell(Event::StockAdjusted { sku: sku.clone(), delta, shortfall, reason, allocation });
    Ok(())
}

/// Gives the change in the supply.
pub fn enter_in_ledger(
    draft: &mut Draft,
    sku: &Sku,
    change: Counts,
    reason: &Option<Reason>,
) -> Result<i64, Stop> {
    let delta = change.stock + change.allocated;
    let product = draft.edit_product(sku)?;
    product.add(change);
    product.supplied += delta;
    draft.change.ledger.push(LedgerEntry {
        sku: sku.clone(),
        delta,
        deferred: change.shortfall,
        reason: reason.clone(),
        actor: None,
        order_id: None,
    });
    Ok(delta)
}

/// For sold units that have just come back, by `returned`, to the stock or to an allocation.
pub fn write_off(
    draft: &mut Draft,
    sku: &Sku,
    returned: Counts,
    reason: &Option<Reason>,
    allocation: Option<AllocationName>,
) -> Result<(), Stop> {
    let product = draft.edit_product(sku)?;
    // A damaged unit was a real one, so it settles nothing. But no more can be missing than is left.
    let missing = product.counts().shortfall;
    let left = product.supplied + returned.sold;
    let lost =
        Counts { sold: 0, shortfall: (left - missing).clamp(-missing, 0), ..returned.times(-1) };
    if product.terms.capped {
        return adjust(draft, sku, lost, reason, allocation);
    }
    product.add(lost);
    Ok(())
}

/// Writes off what the draft has brought into stock, as far as each SKU's shortfall goes.
pub fn settle_shortfalls(draft: &mut Draft) -> Result<(), Stop> {
    let owed = draft.change.rows.products.iter().filter_map(|(sku, product)| {
        let Counts { stock, shortfall, .. } = product.counts();
        Some(stock.min(shortfall)).filter(|units| *units > 0).map(|units| (sku.clone(), units))
    });
    for (sku, units) in Vec::from_iter(owed) {
        let change = Counts { stock: -units, shortfall: -units, ..Counts::default() };
        adjust(draft, &sku, change, &"shortfall".parse().ok(), None)?;
    }
    Ok(())
}
