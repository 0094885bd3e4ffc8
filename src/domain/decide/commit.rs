//! Turning a batch's change into what its commit stores.

use crate::domain::{Product, Sale, SaleUse, Snapshot, Version, Writes, books::change::Change};

/// Also gives the books as they will be once it has landed.
pub fn plan(batch: Change, mut books: Snapshot, version: Version) -> (Writes, Snapshot) {
    let Change { rows, events, ledger, actors, deliveries, deleted, consequences, .. } = batch;
    let stored = &books.rows;
    let mut writes = Writes {
        events,
        ledger,
        actors,
        deliveries,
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
        let before = stored.entries.get(id);
        let old_places = before.map(|before| before.places()).unwrap_or_default();
        let new_places = entry.places();
        if old_places != new_places {
            writes.left_places.extend(old_places);
            writes.new_places.extend(new_places);
        }
        match before {
            None => writes.new_entries.push(entry.clone()),
            Some(_) => writes.changed_entries.push(entry.clone()),
        }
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
        uses.entry(sale.clone()).or_insert(SaleUse::Watched);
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

    books.any_waitlist |= !writes.waitlists.is_empty();
    books.rows.add(rows);
    for (name, sale) in &books.rows.sales {
        writes.sales.extend(uses.get(name).map(|used| (name.clone(), sale.clone(), *used)));
    }
    (writes, books)
}
