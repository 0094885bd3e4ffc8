//! Stored rows, changed only by plans' writes and under the same version checks as a commit.

use std::{cell::Cell, collections::BTreeMap};

use crate::domain::*;

pub struct Tables {
    rows: Snapshot,
    orders_by_age: Vec<OrderId>,
    ledger: BTreeMap<Sku, i64>,
    pub events: Vec<EventKind>,
    loads: Cell<u64>,
}

impl Tables {
    pub fn new() -> Tables {
        let (products, sales, orders, receipts, totals) = Default::default();
        let rows = Snapshot {
            now: Time::EPOCH,
            lease_micros: 0,
            seed: 0,
            products,
            sales,
            orders,
            receipts,
            totals,
        };
        let (orders_by_age, ledger, events, loads) = Default::default();
        Tables { rows, orders_by_age, ledger, events, loads }
    }

    pub fn wait(&mut self, seconds: i64) {
        self.rows.now = self.rows.now.plus_seconds(seconds);
    }

    pub fn order_of_age(&self, age: usize) -> OrderId {
        self.orders_by_age.iter().rev().nth(age).copied().unwrap_or(OrderId::floor(Time::EPOCH))
    }

    pub fn load(&self) -> Snapshot {
        self.loads.set(self.loads.get() + 1);
        let mut snapshot = Snapshot { seed: self.loads.get(), ..self.rows.clone() };
        for (order, item, units) in self.live_lines() {
            if let (Some(sale), Some(buyer)) = (&item.sale, &order.buyer) {
                *snapshot.totals.entry((sale.clone(), buyer.clone())).or_default() += units;
            }
        }
        snapshot
    }

    fn live_lines(&self) -> impl Iterator<Item = (&Order, &Item, i64)> {
        let live = self
            .rows
            .orders
            .values()
            .filter(|o| matches!(o.status, Status::Held | Status::Confirmed));
        live.flat_map(|o| o.items.iter().map(|item| (&**o, item, item.quantity - item.returned)))
    }

    fn version(&self, sku: &Sku, segment: u8) -> i64 {
        let row =
            self.rows.products.get(sku).and_then(|product| product.rows.get(usize::from(segment)));
        row.map_or(0, |row| row.version)
    }

    /// False, with nothing written, where a version has moved or a key is taken.
    pub fn commit(&mut self, writes: &Writes) -> bool {
        let sale_version = |name| self.rows.sales.get(name).map_or(0, |sale| sale.version);
        let key_taken = |key| self.rows.orders.values().any(|order| order.key == Some(key));
        if writes.sales.iter().any(|(name, sale, _)| sale_version(name) != sale.version)
            || writes.segments.iter().any(|(sku, n, row)| self.version(sku, *n) != row.version)
            || writes.new_orders.iter().filter_map(|order| order.key).any(key_taken)
            || writes.receipts.iter().any(|(key, _)| self.rows.receipts.contains_key(key))
        {
            return false;
        }
        let rows = &mut self.rows;
        for (name, sale, _) in writes.sales.iter().filter(|(.., used)| *used != SaleUse::Read) {
            rows.sales.insert(name.clone(), Sale { version: sale.version + 1, ..*sale });
        }
        for (sku, product) in &writes.products {
            let stock = rows.products.remove(sku).map(|old| old.rows).unwrap_or_default();
            rows.products.insert(sku.clone(), Product { rows: stock, ..product.clone() });
        }
        for (sku, segment, row) in &writes.segments {
            let (stock, segment) =
                (&mut rows.products.get_mut(sku).unwrap().rows, usize::from(*segment));
            if segment == stock.len() {
                stock.push(Segment::default());
            }
            stock[segment] = Segment { version: row.version + 1, ..*row };
        }
        for order in writes.new_orders.iter().chain(&writes.changed_orders) {
            rows.orders.insert(order.id, order.clone());
        }
        for entry in &writes.ledger {
            *self.ledger.entry(entry.sku.clone()).or_default() += entry.delta;
        }
        rows.receipts.extend(writes.receipts.iter().copied());
        self.orders_by_age.extend(writes.new_orders.iter().map(|order| order.id));
        self.events.extend(writes.events.iter().map(|event| event.kind));
        true
    }

    pub fn counts(&self) -> BTreeMap<Sku, Counts> {
        self.rows.products.iter().map(|(sku, product)| (sku.clone(), product.counts())).collect()
    }

    pub fn assert_only_held_rows_change(&self, writes: &Writes, held: &[LockKey]) {
        for (sku, segment, _) in &writes.segments {
            let in_use = self.rows.products.get(sku).map_or(1, |product| product.segments);
            assert!(*segment >= in_use || held.contains(&LockKey::Stock(sku.clone(), *segment)));
        }
        for (sale, _, used) in &writes.sales {
            assert!(*used == SaleUse::Read || held.contains(&LockKey::Sale(sale.clone())));
        }
    }

    pub fn assert_balanced(&self) {
        for (sku, product) in &self.rows.products {
            let units = |status| {
                let lines =
                    self.live_lines().filter(|(o, item, _)| o.status == status && item.sku == *sku);
                lines.map(|(.., units)| units).sum::<i64>()
            };
            let (held, sold) = (units(Status::Held), units(Status::Confirmed));
            assert_eq!(
                product.counts(),
                Counts { stock: self.ledger[sku] - held - sold, held, sold }
            );
            assert_eq!(product.supplied, self.ledger[sku]);
            for (segment, Segment { counts, .. }) in product.rows.iter().enumerate() {
                assert!(counts.stock.min(counts.held).min(counts.sold) >= 0);
                assert!(segment < product.segments.into() || *counts == Counts::default());
            }
        }
    }

    /// Whoever has just taken units must be within the limit as it now stands.
    pub fn assert_within_limits(&self, writes: &Writes) {
        let totals = self.load().totals;
        let confirmed = writes.events.iter().any(|event| event.kind == EventKind::OrderConfirmed);
        let reacquired = writes.changed_orders.iter().filter(|order| order.reacquired && confirmed);
        for order in writes.new_orders.iter().chain(reacquired) {
            for sale in order.items.iter().filter_map(|item| item.sale.clone()) {
                if let Some(limit) = self.rows.sales[&sale].rules.per_buyer_limit {
                    assert!(totals[&(sale, order.buyer.clone().unwrap())] <= limit);
                }
            }
        }
    }
}
