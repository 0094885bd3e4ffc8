//! What follows from a change: the shortfalls that it settles, the versions that it checks and moves,
//! and so the locks that it needs. No rule has to remember any of it.

use std::collections::BTreeSet;

use crate::domain::{
    Counts, Draft, HeldLocks, Name, Need, Product, Sale, SaleUse, Stop,
    books::change::{Change, Consequences},
    stock::{falls, segments, showing, supply},
    waitlists::{saving, stirring},
};

/// Stops the command unless every lock that its change needs is in hand.
pub fn complete(mut draft: Draft, held: &HeldLocks) -> Result<Change, Stop> {
    if draft.change.rows.is_empty() {
        return Ok(draft.change);
    }
    supply::settle_shortfalls(&mut draft)?;
    saving::end_where_none_is_left(&mut draft)?;
    stirring::follow_totals(&mut draft)?;
    let mut follows = Consequences::default();
    showing::forget_ended_sales(&mut draft, &mut follows)?;
    let mut needs = place_units(&mut draft, held, &mut follows);
    use_sales(&draft, &mut follows)?;
    stirring::touch_lists(&mut draft, follows.makes_room, &mut follows)?;

    let rows = &draft.change.rows;
    follows.makes_room |= rows.entries.values().any(|entry| entry.changed.is_some());
    let written_sales = follows.sales.iter().filter(|(_, used)| used.writes_row());
    needs.extend(written_sales.map(|(sale, _)| Need::sale(sale)));
    needs.extend(rows.allocations.keys().map(Need::allocation));
    if needs.is_empty()
        && let Some(line) = rows.orders.values().find_map(|order| order.items.first())
    {
        // An order has no lock of its own. That of its stock keeps rivals apart.
        needs.push(Need::Segment(line.sku.clone(), draft.product(&line.sku)?.in_use()));
    }
    if !held.meets(&needs) {
        return Err(Stop::Needs(needs));
    }
    Ok(Change { consequences: follows, ..draft.change })
}

/// A rule changes a SKU's sums. This puts that on its segments, and gives their locks.
fn place_units(draft: &mut Draft, held: &HeldLocks, follows: &mut Consequences) -> Vec<Need> {
    let mut products = std::mem::take(&mut draft.change.rows.products);
    let adjusted = BTreeSet::from_iter(draft.change.ledger.iter().map(|entry| &entry.sku));
    let mut needs = Vec::new();
    for (sku, after) in &mut products {
        let before = draft.earlier(|rows| &rows.products, sku);
        let moved = after.counts() - before.map_or(Counts::default(), Product::counts);
        let has_new_row = before.is_none_or(|before| !before.has_same_row(after));
        // What an allocation may sell during a shortfall rests on the sums.
        let rests_on_sums = moved.allocated < 0 && after.counts().shortfall > 0;
        let is_deleted = matches!(&draft.change.deleted, Some(Name::Sku(it)) if it == sku);
        let is_whole = has_new_row || rests_on_sums || is_deleted || adjusted.contains(sku);
        let written = segments::place(sku, before, after, is_whole, held, &mut needs);
        follows.segments.insert(sku.clone(), written);
        follows.makes_room |= is_whole || moved.stock > 0 || moved.allocated > 0;
        if let Some(before) = before.filter(|_| moved.stock < 0) {
            let marks = falls::below(before, after, written);
            follows.stock_falls.extend(marks.map(|below| (sku.clone(), below)));
        }
    }
    draft.change.rows.products = products;
    needs
}

fn use_sales(draft: &Draft, follows: &mut Consequences) -> Result<(), Stop> {
    let rows = &draft.change.rows;
    for (name, after) in &rows.sales {
        let before = draft.earlier(|rows| &rows.sales, name);
        let has_same_rules =
            before.is_some_and(|it| it.rules == after.rules && it.sealed_at == after.sealed_at);
        follows
            .use_sale(name, if has_same_rules { SaleUse::VersionMoved } else { SaleUse::Changed });
        follows.makes_room |= !has_same_rules || before.map(Sale::saves) != Some(after.saves());
    }
    // An order that has its units rests on its sales' rules. One that gives them back needs no leave.
    for after in rows.orders.values().filter(|order| order.status.is_live()) {
        let before = draft.earlier(|rows| &rows.orders, &after.id);
        let sales = before.into_iter().chain([after]).flat_map(|order| order.sales());
        sales.for_each(|sale| follows.use_sale(sale, SaleUse::Read));
    }
    for ((sale, buyer), units) in &rows.totals {
        // With no limit the rule has not read it, but the scheduler tells by the reads who needs a locked row.
        draft.stored.check_total_loaded(sale, buyer)?;
        let is_limited = draft.sale(sale)?.rules.per_buyer_limit.is_some();
        // A total that only falls cannot break a limit, so that needs no lock.
        if is_limited && *units > 0 {
            follows.use_sale(sale, SaleUse::VersionMoved);
        }
        follows.makes_room |= *units < 0;
    }
    Ok(())
}
