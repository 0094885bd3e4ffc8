//! What a change does to the waitlists over its units and its buyers.
//!
//! Most lists are at rest most of the time: nobody on them can be offered anything. A purchase cannot
//! alter that, so it only checks, as it commits, that no such list has been stirred. Whatever may let an
//! entry fit stirs its list, which makes a step of offers due. Until that step has found nothing more to
//! offer, purchases search the list, take its lock and move its version.

use std::collections::BTreeSet;

use super::{
    fitting,
    recording::{edit_list, list_of},
};
use crate::domain::{
    Draft, Entry, EntryStatus, Product, Sale, SaleName, SaleUse, Stop, books::change::Consequences,
};

/// For an entry that is new or has new choices.
pub fn stir_if_it_may_fit(draft: &mut Draft, entry: &Entry) -> Result<(), Stop> {
    let (rules, list) = list_of(draft, &entry.sale)?;
    if list.quiet_since.is_some()
        && (rules.save_seconds() > 0
            || fitting::wishes(draft, entry)?.iter().any(|it| it.has_stock))
    {
        edit_list(draft, &entry.sale)?.quiet_since = None;
    }
    Ok(())
}

/// A waiting entry carries its buyer's total, by which the search passes over those at their limit.
/// It may be too low, which costs only time, so without a limit it need not rise.
pub fn follow_totals(draft: &mut Draft) -> Result<(), Stop> {
    if !draft.may_have_waitlist() {
        return Ok(());
    }
    let mut entries = Vec::new();
    for ((name, buyer), units) in &draft.change.rows.totals {
        let sale = draft.sale(name)?;
        let is_limited = sale.rules.per_buyer_limit.is_some();
        if sale.has_waiting_entries(draft.now)
            && (is_limited || *units < 0)
            && let Some(entry) = draft.entry_of(name, buyer)?
            && entry.status == EntryStatus::Waiting
        {
            let total = if is_limited { draft.total(name, buyer)? } else { 0 };
            entries.push(Entry { total, ..Entry::clone(entry) });
        }
    }
    draft.change.rows.entries.extend(entries.into_iter().map(|entry| (entry.id, entry.into())));
    Ok(())
}

/// `frees` says that the change frees units or room under a limit, or alters terms or rules.
pub fn touch_lists(draft: &mut Draft, frees: bool, follows: &mut Consequences) -> Result<(), Stop> {
    let rows = &draft.change.rows;
    // A plain purchase makes no entry fit, so a crowd may share a batch.
    let outdates_search = frees || !rows.entries.is_empty() || !rows.allocations.is_empty();
    let may_matter =
        if outdates_search { draft.may_have_waitlist() } else { draft.may_have_restless_list() };
    if !may_matter {
        return Ok(());
    }
    for name in sales_over(draft) {
        let sale = draft.sale(&name)?;
        let is_touched = if outdates_search {
            sale.has_running_waitlist(draft.now)
        } else {
            sale.has_restless_waitlist(draft.now)
        };
        if !is_touched {
            continue;
        }
        follows.use_sale(&name, SaleUse::VersionMoved);
        if outdates_search {
            follows.outdated_searches.insert(name.clone());
        }
        let was_quiet =
            draft.earlier(|rows| &rows.sales, &name).and_then(Sale::quiet_since).is_some();
        // Who saves units may change with anything.
        if was_quiet && sale.has_waiting_entries(draft.now) && (frees || !sale.saves().is_empty()) {
            edit_list(draft, &name)?.quiet_since = None;
        }
        if was_quiet && draft.sale(&name)?.quiet_since().is_none() {
            follows.use_sale(&name, SaleUse::Stirred);
        }
    }
    Ok(())
}

fn sales_over(draft: &Draft) -> BTreeSet<SaleName> {
    let rows = &draft.change.rows;
    let before = rows.products.keys().filter_map(|sku| draft.earlier(|rows| &rows.products, sku));
    let of_units = rows.products.values().chain(before).flat_map(Product::sales);
    let of_totals = rows.totals.keys().map(|(sale, _)| sale);
    of_units.chain(of_totals).chain(rows.sales.keys()).cloned().collect()
}
