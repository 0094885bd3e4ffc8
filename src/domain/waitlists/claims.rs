//! Nobody jumps a waitlist.
//!
//! A unit that a waiting entry fits is refused to everybody else, so its offer may follow a moment
//! later. Whoever changes what the entries could have moves the sale's version, so a purchase that
//! found no entry to fit lands only if that is still so.

use std::collections::{BTreeMap, btree_map::Entry};

use super::{fitting, recording::list_of};
use crate::domain::{
    Allocation, Chore, Draft, Item, Move, Pick, Refusal, SaleName, SaleUse, Sku, Stop, stock::moves,
};

/// Those of `sales` whose lists have not ended, each once.
pub fn running_lists<'a>(
    draft: &Draft,
    sales: impl Iterator<Item = &'a SaleName>,
) -> Result<Vec<&'a SaleName>, Stop> {
    let mut running = Vec::new();
    let has_written_sales =
        !draft.batch.rows.sales.is_empty() || !draft.change.rows.sales.is_empty();
    if draft.stored.any_waitlist || has_written_sales {
        for name in sales {
            if draft.sale(name)?.has_running_waitlist(draft.now) {
                running.push(name);
            }
        }
    }
    running.sort_unstable();
    running.dedup();
    Ok(running)
}

/// For an order that has the stock for `moves`, by which it gains the `added` lines.
pub fn check(
    draft: &Draft,
    moves: &[Move],
    added: &[&Item],
    allocation: Option<&Allocation>,
    may_be_retried: bool,
) -> Result<(), Stop> {
    let mut claims_by_sale = BTreeMap::new();
    for taken in moves.iter().filter(|it| it.change.stock < 0) {
        let product = draft.product(&taken.sku)?;
        if allocation.is_some_and(|open| open.covers(&taken.sku, product)) {
            continue;
        }
        let mut claimants = Vec::new();
        let mut spare = product.counts().stock + taken.change.stock;
        for sale in running_lists(draft, product.sales())? {
            let claims = match claims_by_sale.entry(sale) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(claims_of(draft, sale)?),
            };
            if let Some(units) = claims.get(&taken.sku) {
                claimants.push(sale);
                spare -= units;
            }
        }
        // An order from outside a list's sale may have what the list cannot take.
        let mut first = claimants.first().filter(|_| spare < 0);
        for sale in claimants.iter().rev() {
            if takes_inside(draft, sale, added, &taken.sku)? {
                first = Some(sale);
            }
        }
        let Some(&first) = first else { continue };
        for sale in claimants.iter().filter(|_| may_be_retried) {
            await_seal(draft, sale)?;
        }
        return Err(Refusal::WaitlistFirst { sale: first.clone(), sku: taken.line.clone() }.into());
    }
    Ok(())
}

/// The most of each SKU that a list could take, if all who wait were like those who fit.
fn claims_of(draft: &Draft, sale: &SaleName) -> Result<BTreeMap<Sku, i64>, Stop> {
    let (rules, list) = list_of(draft, sale)?;
    let mut claims = BTreeMap::new();
    if !list.may_have_claims(&rules, draft.now) {
        return Ok(claims);
    }
    let mut most_for_one_entry = BTreeMap::new();
    for (wanted, quantity) in largest_that_fit(draft, sale)? {
        let counts = moves::sku_counts(draft, &wanted)?;
        let could_buy = counts.stock(&rules, draft.now).stock.min(list.waiting * quantity);
        let parts = counts.terms.uses.into_iter().map(|part| (part.sku, part.quantity));
        for (sku, per_unit) in parts.chain([(wanted, 1)]) {
            *claims.entry(sku.clone()).or_default() += could_buy * per_unit;
            let most = most_for_one_entry.entry(sku).or_insert(0);
            *most = (quantity * per_unit).max(*most);
        }
    }
    for (sku, most) in most_for_one_entry {
        claims
            .entry(sku)
            .and_modify(|units| *units = list.waiting.saturating_mul(most).min(*units));
    }
    Ok(claims)
}

/// For each SKU that an entry fits, the largest quantity that does.
fn largest_that_fit(draft: &Draft, sale: &SaleName) -> Result<BTreeMap<Sku, i64>, Stop> {
    // The search was of the list as it is stored.
    if draft.batch.consequences.stirred_lists.contains(sale) {
        return Err(Stop::NEXT_ROUND);
    }
    let mut largest = BTreeMap::new();
    for entry in draft.picked(sale, Pick::Claims)? {
        if fitting::fits(draft, &entry)? {
            let quantity = largest.entry(entry.sku.clone()).or_insert(0);
            *quantity = entry.quantity.max(*quantity);
        } else if draft.batch_use_of(sale).is_some_and(SaleUse::writes_row) {
            // Its buyer may have just reached the limit, and the next entry was not searched for.
            return Err(Stop::NEXT_ROUND);
        }
    }
    Ok(largest)
}

/// Whether a line of that sale's own takes some of `sku`.
fn takes_inside(draft: &Draft, sale: &SaleName, added: &[&Item], sku: &Sku) -> Result<bool, Stop> {
    for line in added {
        let product = draft.product(&line.sku)?;
        if product.sale.as_ref() == Some(sale) && product.terms.per_unit(&line.sku, sku) > 0 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A list opens by the clock, which does not fence an earlier try of the request. Its draw does.
fn await_seal(draft: &Draft, name: &SaleName) -> Result<(), Stop> {
    let sale = draft.sale(name)?;
    let is_drawn = sale.waitlist.as_ref().is_some_and(|list| list.drawn_at.is_some());
    if is_drawn || sale.sealed_at >= sale.rules.starts_at {
        return Ok(());
    }
    Err(Stop::after(Chore::Seal(name.clone())))
}
