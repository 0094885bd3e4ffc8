//! Whether an order may have the units that it asks for. Purchases, amendments, reacquires and
//! exchanges all come through here.

use std::{collections::BTreeSet, time::Duration};

use super::{limits, order::units_by_sale, orderable::orderable, revision::Revision};
use crate::domain::{
    Allocation, AllocationName, Chore, Draft, Item, Order, Phase, Refusal, SaleName, Sku, Status,
    Stop, Wait, allocations::guests, books::stop::is_allowed, stock::moves, waitlists::claims,
};

/// How often a request that may repeat one in flight looks for it.
const LOOK_AGAIN: Duration = Duration::from_millis(100);

/// A line on its SKU's terms as they are now.
pub fn new_item(
    draft: &Draft,
    sku: &Sku,
    quantity: i64,
    allocation: &Option<AllocationName>,
) -> Result<Item, Stop> {
    let product = orderable(draft, sku)?;
    let is_covered = guests::open(draft, allocation)?.is_some_and(|open| open.covers(sku, product));
    Ok(Item {
        sku: sku.clone(),
        quantity,
        returned: 0,
        sale: product.sale.clone(),
        counts_as: if is_covered { 0 } else { product.terms.counts_as },
    })
}

/// In the order of `Refusal`. Only added units meet the window, the stock and the waitlists. The
/// limits judge the result.
pub fn check(draft: &Draft, revision: &Revision, may_be_retried: bool) -> Result<(), Stop> {
    let Revision { before, after, moves } = revision;
    let added = revision.added();
    let allocation = guests::open(draft, &after.allocation)?;
    let status_before = before.as_ref().map(|before| before.status);

    check_not_cancelled(draft, added.iter().flat_map(|item| &item.sale))?;
    // Once it is released, what was granted on it may still be reacquired or exchanged, from the stock.
    if matches!(status_before, None | Some(Status::Held)) {
        guests::check_open(draft, &after.allocation, &added)?;
    }
    limits::check_buyer(draft, &units_by_sale(added.iter().copied()), &after.buyer)?;
    let windows = windows_to_meet(draft, before.as_deref(), &added, allocation)?;
    for sale in windows.iter().filter(|_| may_be_retried) {
        await_last_orders(draft, sale, || moves::check_stock(draft, moves, allocation))?;
    }
    for sale in windows {
        check_window(draft, sale, after.presale)?;
    }
    let of_same_buyer = before.as_ref().filter(|before| before.buyer == after.buyer);
    let replaced = of_same_buyer.map(|before| before.counted()).unwrap_or_default();
    limits::check(draft, &after.counted(), &replaced, &after.buyer)?;
    moves::check_stock(draft, moves, allocation)?;
    claims::check(draft, moves, &added, allocation, may_be_retried)
}

pub fn check_not_cancelled<'a>(
    draft: &Draft,
    sales: impl IntoIterator<Item = &'a SaleName>,
) -> Result<(), Stop> {
    for sale in sales {
        if draft.sale(sale)?.rules.cancelled {
            return Err(Refusal::SaleCancelled(sale.clone()).into());
        }
    }
    Ok(())
}

fn windows_to_meet<'a>(
    draft: &Draft,
    before: Option<&Order>,
    added: &[&'a Item],
    allocation: Option<&Allocation>,
) -> Result<BTreeSet<&'a SaleName>, Stop> {
    let mut sales = BTreeSet::new();
    // An expired hold was let in once, so it meets no window again.
    if before.is_some_and(|before| before.status == Status::Expired) {
        return Ok(sales);
    }
    for item in added {
        let product = draft.product(&item.sku)?;
        if !allocation.is_some_and(|open| open.covers(&item.sku, product)) {
            sales.extend(&item.sale);
        }
    }
    // Exchanges mostly come after the end of the sale.
    let paid = before.iter().filter(|before| before.status == Status::Confirmed);
    for item in paid.flat_map(|order| &order.items).filter(|item| item.kept() > 0) {
        if let Some(sale) = &item.sale
            && draft.sale(sale)?.rules.phase(draft.now) == Phase::Ended
        {
            sales.remove(sale);
        }
    }
    Ok(sales)
}

fn check_window(draft: &Draft, sale: &SaleName, presale: bool) -> Result<(), Stop> {
    let rules = draft.sale(sale)?.rules;
    let opens_at = rules.presale_starts_at.filter(|_| presale).or(rules.starts_at);
    let refusal = match (rules.phase(draft.now), opens_at) {
        (phase, _) if phase.takes_orders(presale) => return Ok(()),
        (Phase::Upcoming | Phase::Presale, Some(at)) => Refusal::SaleNotStarted(sale.clone(), at),
        (Phase::Paused, _) => Refusal::SalePaused(sale.clone()),
        _ => Refusal::SaleEnded(sale.clone()),
    };
    Err(refusal.into())
}

/// A keyed request may repeat one that came in time and is still committing. Any other cause
/// of refusal has moved a version, which fences that one, but a sale ends by the clock alone.
/// So the first gets a lease in which to land, and then the sale is sealed against it.
fn await_last_orders(
    draft: &Draft,
    name: &SaleName,
    check_stock: impl Fn() -> Result<(), Stop>,
) -> Result<(), Stop> {
    let sale = draft.sale(name)?;
    let Some(end) = sale.rules.ends_at.filter(|end| *end <= draft.now) else { return Ok(()) };
    if sale.sealed_at >= Some(end) || !is_allowed(check_stock())? {
        Ok(())
    } else if draft.now < end.plus_micros(draft.lease_micros) {
        Err(Stop::Wait(Wait::Pause(LOOK_AGAIN)))
    } else {
        Err(Stop::after(Chore::Seal(name.clone())))
    }
}

/// Nobody is told that a hold has expired until that is committed.
pub fn check_not_lapsed(draft: &Draft, order: &Order) -> Result<(), Stop> {
    if order.has_lapsed(draft.now) {
        return Err(Stop::after(Chore::Expire(order.id)));
    }
    Ok(())
}
