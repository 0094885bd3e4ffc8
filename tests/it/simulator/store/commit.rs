//! The commit: every table's checks, in the statement's order, and then every table's writes.

use std::collections::BTreeMap;

use flashstock::internals::{
    domain::{
        Allocation, Buyer, Counts, Entry, Name, Order, Place, Product, Rank, Row, Sale, SaleName,
        SaleUse, Segment, Sku, Time, Version, Writes,
    },
    scheduler::Fault,
};

use super::Store;
use crate::simulator::bugs::Bug;

impl Store {
    pub fn commit(&mut self, writes: &Writes, now: Time) -> Result<(), Fault> {
        self.check(writes, now)?;
        self.write(writes);
        Ok(())
    }

    fn check(&self, writes: &Writes, now: Time) -> Result<(), Fault> {
        let sales = |read| writes.sales.iter().filter(move |it| it.2.writes_row() != read);
        for (name, loaded, _) in sales(true) {
            conflict_if(self.sales.get(name).is_none_or(|it| self.has_changed(it, loaded)))?;
        }
        conflict_if(now > writes.loaded_at.plus_micros(self.lease))?;
        for (name, sale, _) in sales(false) {
            self.fence(&Row::Sale(name.clone()), sale.version)?;
            self.wait_for(Row::Sale(name.clone()))?;
        }
        for Allocation { allocation, version, .. } in &writes.allocations {
            self.fence(&Row::Allocation(allocation.clone()), *version)?;
            self.wait_for(Row::Allocation(allocation.clone()))?;
        }
        for (sku, product) in &writes.products {
            self.wait_for(Row::Sku(sku.clone()))?;
            // The foreign key is checked only if it changes.
            let before = self.products.get(sku).and_then(|stored| stored.sale.as_ref());
            let joined = product.sale.iter().filter(|sale| before != Some(sale));
            joined.cloned().try_for_each(|sale| self.wait_for(Row::Sale(sale)))?;
        }
        for (sku, n, Segment { counts, version }) in &writes.segments {
            let Counts { stock, held, sold, allocated, shortfall } = *counts;
            self.fence_and_skip_locked(Row::Stock(sku.clone(), *n), *version)?;
            if stock.min(held).min(sold).min(allocated).min(shortfall) < 0 {
                return Err(Fault::Rejected("a count is negative".into()));
            }
        }
        for order in &writes.changed_orders {
            if self.orders.contains_key(&order.id) {
                self.fence_and_skip_locked(Row::Order(order.id), order.version)?;
            } else {
                conflict_if(self.bug != Some(Bug::PruneUnseen))?;
            }
        }
        let mut keys = writes.new_orders.iter().filter_map(|order| order.key);
        conflict_if(keys.any(|key| self.order_keys.contains_key(&key)))?;
        for (sale, buyer) in moved_totals(writes).into_keys() {
            self.wait_for(Row::Total(sale, buyer))?;
        }
        for entry in &writes.ledger {
            self.wait_for(Row::Sku(entry.sku.clone()))?;
        }
        conflict_if(writes.receipts.iter().any(|(key, _)| self.receipts.contains_key(key)))?;
        for (_, sku) in writes.waitlisted.keys().filter(|it| !self.entered_skus.contains(it)) {
            if !self.products.contains_key(sku) && writes.products.iter().all(|(new, _)| new != sku)
            {
                return Err(Fault::Rejected("an entry names no SKU".into()));
            }
            self.wait_for(Row::Sku(sku.clone()))?;
        }
        let Some(name) = &writes.deleted else { return Ok(()) };
        conflict_if(self.use_of(name).is_some() && self.bug != Some(Bug::NoUseFence))?;
        self.rows_of(name).into_iter().try_for_each(|row| self.wait_for(row))
    }

    /// For a sale that the commit only reads.
    fn has_changed(&self, stored: &Sale, loaded: &Sale) -> bool {
        let has_new_rules = match self.bug {
            Some(Bug::NoWatch) => false,
            Some(Bug::NoSeal) => stored.rules != loaded.rules,
            _ => stored.sealed_at != loaded.sealed_at,
        };
        let was_stirred = stored.quiet_since() != loaded.quiet_since();
        has_new_rules || was_stirred && self.bug != Some(Bug::NoStirringFence)
    }

    fn write(&mut self, writes: &Writes) {
        let version = writes.version;
        for (name, sale, used) in writes.sales.iter().filter(|(.., used)| used.writes_row()) {
            let mut sale = Sale { version, ..sale.clone() };
            if let (Some(list), SaleUse::Stirred, Some(Bug::StirringLost)) =
                (&mut sale.waitlist, used, self.bug)
            {
                list.quiet_since = Some(writes.loaded_at);
            }
            self.sales.insert(name.clone(), sale);
        }
        for it in &writes.allocations {
            self.allocations.insert(it.allocation.clone(), Allocation { version, ..it.clone() });
        }
        for (sku, product) in &writes.products {
            let rows = self.products.remove(sku).map(|stored| stored.rows).unwrap_or_default();
            self.products.insert(sku.clone(), Product { rows, ..product.clone() });
        }
        for (sku, segment, row) in &writes.segments {
            let rows = &mut self.products.get_mut(sku).expect("a foreign key").rows;
            rows.resize(rows.len().max(usize::from(*segment) + 1), Segment::default());
            rows[usize::from(*segment)] = Segment { version, ..*row };
        }
        for (orders, version) in
            [(&writes.changed_orders, version), (&writes.new_orders, Version::NONE)]
        {
            for order in orders {
                for item in &order.items {
                    self.ordered.insert(Name::Sku(item.sku.clone()));
                    self.ordered.extend(item.sale.clone().map(Name::Sale));
                }
                self.order_keys.extend(order.key.map(|key| (key, order.id)));
                self.orders.insert(order.id, Order { version, ..Order::clone(order) });
            }
        }
        for (total, units) in moved_totals(writes) {
            *self.totals.entry(total).or_default() += units;
        }
        for (sku_in_sale, lines) in &writes.sale_counts.by_sku {
            let [held, sold] = self.sale_counts.entry(sku_in_sale.clone()).or_default();
            *held += lines.held;
            *sold += lines.sold;
        }
        for ((sale, _), counts) in &writes.sale_counts.by_second {
            *self.orders_in_sale.entry(sale.clone()).or_default() += i64::from(counts.orders);
        }
        for entry in writes.changed_entries.iter().chain(&writes.new_entries) {
            let rank = self.entries.get(&entry.id).map_or(entry.rank, |stored| stored.rank);
            self.entries.insert(entry.id, Entry { rank, ..Entry::clone(entry) });
        }
        for place in &writes.left_places {
            self.places.remove(&key_of(place));
        }
        for place in &writes.new_places {
            self.places.insert(key_of(place), place.clone());
        }
        self.entered_skus.extend(writes.waitlisted.keys().cloned());
        self.receipts.extend(writes.receipts.iter().copied());
        self.receipt_owners.extend(writes.receipt_owners.clone());
        if let Some(name) = &writes.deleted {
            self.delete(name);
        }
    }

    /// A row that is not stored has no version, so this is also each table's primary key.
    fn fence(&self, row: &Row, loaded: Version) -> Result<(), Fault> {
        let stored = self.version(row).unwrap_or(Version::NONE);
        conflict_if(match self.bug {
            _ if stored == Version::NONE => stored != loaded,
            Some(Bug::NoFence) => false,
            Some(Bug::NoAllocationFence) if matches!(row, Row::Allocation(_)) => false,
            Some(Bug::NoSaleFence) if matches!(row, Row::Sale(_)) => false,
            _ => stored != loaded,
        })
    }

    fn fence_and_skip_locked(&self, row: Row, loaded: Version) -> Result<(), Fault> {
        self.fence(&row, loaded)?;
        conflict_if(self.locked.contains(&row))
    }

    fn wait_for(&self, row: Row) -> Result<(), Fault> {
        if self.locked.contains(&row) { Err(Fault::Busy(String::new())) } else { Ok(()) }
    }
}

fn key_of(place: &Place) -> (SaleName, Sku, i64, i64, Rank) {
    (place.sale.clone(), place.sku.clone(), place.quantity, place.total, place.rank)
}

fn moved_totals(writes: &Writes) -> BTreeMap<(SaleName, Buyer), i64> {
    let mut moved = BTreeMap::new();
    for (total, units) in &writes.totals {
        *moved.entry(total.clone()).or_default() += units;
    }
    moved.retain(|_, units| *units != 0);
    moved
}

fn conflict_if(lost: bool) -> Result<(), Fault> {
    if lost { Err(Fault::Conflict) } else { Ok(()) }
}
