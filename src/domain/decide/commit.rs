//! Turning a batch's change into what its commit stores.

use std::sync::Arc;

use crate::domain::{
    Entry, Product, Sale, SaleUse, Sku, Snapshot, Ticket, Version, Writes, books::change::Change,
};

/// Also gives the books as they will be once it has landed.
pub fn plan(batch: Change, mut books: Snapshot, version: Version) -> (Writes, Snapshot) {
    let Change { rows, events, ledger, actors, receipt_owners, deleted, consequences, .. } = batch;
    let stored = &books.rows;
    let mut writes = Writes {
        events,
        ledger,
        actors,
        receipt_owners,
        deleted,
        stock_falls: consequences.stock_falls,
        allocations: rows.allocations.values().cloned().collect(),
        receipts: rows.receipts.clone().into_iter().collect(),
        totals: rows.totals.clone().into_iter().filter(|(_, units)| *units != 0).collect(),
        ..Writes::none(books.now, version)
    };
    for (id, order) in &rows.orders {
        let before = stored.orders.get(id).map(|order| &**order);
        writes.sale_counts.follow(before, order);
        match before {
            None => writes.new_orders.push(order.clone()),
            Some(_) => writes.changed_orders.push(order.clone()),
        }
    }
    writes.sale_counts.keep_changes();
    for (id, entry) in &rows.entries {
        plan_entry(&mut writes, stored.entries.get(id), entry);
    }
    for (sku, product) in &rows.products {
        let written = consequences.segments.get(sku).copied().unwrap_or_default();
        let before = stored.products.get(sku);
        if before.is_none_or(|before| !before.has_same_row(product)) {
            writes.products.push((sku.clone(), product.clone()));
        }
        let segments = (0..).zip(&product.rows).filter(|(n, _)| written.contains(*n));
        writes.segments.extend(segments.map(|(n, row)| (sku.clone(), n, *row)));
        writes.pages.extend(before.into_iter().chain([product]).flat_map(Product::sales).cloned());
    }

    let mut uses = consequences.sales;
    let of_units = rows.products.values().flat_map(Product::sales);
    for sale in of_units.chain(rows.totals.keys().map(|(sale, _)| sale)) {
        uses.entry(sale.clone()).or_insert(SaleUse::Read);
    }
    for (name, after) in &rows.sales {
        let has_new_rules = uses.get(name) == Some(&SaleUse::Changed);
        if has_new_rules {
            writes.pages.insert(name.clone());
        }
        let before = stored.sales.get(name);
        let has_list = before.into_iter().chain([after]).any(|sale| sale.waitlist.is_some());
        let progress = |sale: &Sale| sale.waitlist.as_ref().map(|it| (it.changes, it.drawn_at));
        if has_list && (has_new_rules || before.and_then(progress) != progress(after)) {
            writes.waitlists.insert(name.clone());
        }
    }
    writes.pages.extend(writes.sale_counts.by_sku.keys().map(|(sale, _)| sale.clone()));

    for name in uses.iter().filter(|(_, used)| used.writes_row()).map(|(name, _)| name) {
        let mut lists = stored
            .sales
            .get(name)
            .into_iter()
            .chain(rows.sales.get(name))
            .flat_map(|it| &it.waitlist);
        if lists.any(|list| !list.is_at_rest()) {
            writes.restless_lists.insert(name.clone());
        }
    }

    books.any_waitlist |= !writes.waitlists.is_empty();
    books.rows.add(rows);
    for (name, sale) in &books.rows.sales {
        writes.sales.extend(uses.get(name).map(|used| (name.clone(), sale.clone(), *used)));
    }
    (writes, books)
}

fn plan_entry(writes: &mut Writes, before: Option<&Arc<Entry>>, after: &Arc<Entry>) {
    let old_places = before.map(|before| before.places()).unwrap_or_default();
    let new_places = after.places();
    if old_places != new_places {
        writes.left_places.extend(old_places);
        writes.new_places.extend(new_places);
    }
    match before {
        None => writes.new_entries.push(after.clone()),
        Some(before) if before.rank == after.rank => writes.changed_entries.push(after.clone()),
        Some(before) => {
            writes.tickets.push(Ticket {
                rank: after.rank,
                entry_id: after.id,
                weight: after.weight,
                sale: after.sale.clone(),
            });
            // Its row does not keep the new rank.
            if (before.changed, before.total) == (after.changed, after.total) {
                return;
            }
            writes.changed_entries.push(after.clone());
        }
    }
    let mut count = |sku: &Sku, units| {
        *writes.waitlisted.entry((after.sale.clone(), sku.clone())).or_default() += units;
    };
    after.choices.iter().for_each(|choice| count(&choice.sku, 0));
    count(&after.sku, after.waitlisted());
    before.into_iter().for_each(|before| count(&before.sku, -before.waitlisted()));
}
