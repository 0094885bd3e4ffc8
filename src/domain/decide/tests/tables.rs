//! Stored rows, changed only by plans' writes and under the same version checks as a commit.

use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use crate::domain::*;

#[derive(Default)]
pub struct Tables {
    seconds: i64,
    products: BTreeMap<Sku, Product>,
    sales: BTreeMap<SaleName, Sale>,
    orders: BTreeMap<OrderId, Order>,
    receipts: HashMap<Digest, Digest>,
    orders_by_age: Vec<OrderId>,
    ledger: BTreeMap<Sku, i64>,
    pub events: Vec<EventKind>,
    loads: Cell<u64>,
}

impl Tables {
    pub fn wait(&mut self, seconds: i64) {
        self.seconds += seconds;
    }

    pub fn order_of_age(&self, age: usize) -> OrderId {
        self.orders_by_age.iter().rev().nth(age).copied().unwrap_or(OrderId::floor(Time::EPOCH))
    }

    /// Loads `reads` and no more, so a rule that reads past its footprint panics.
    pub fn load<'a>(&self, reads: impl Iterator<Item = &'a Read>, held: &[LockKey]) -> Round {
        let (now, mut scope) = (Time::EPOCH.plus_seconds(self.seconds), Scope::default());
        reads.for_each(|read| scope.add(read));
        let products = Vec::from_iter(
            self.products.clone().into_iter().filter(|(sku, _)| scope.skus.contains(sku)),
        );
        let is_read = |sale: &SaleName| {
            scope.sales.contains(sale)
                || products.iter().any(|(_, p)| p.sale.as_ref() == Some(sale))
        };
        let is_asked = |order: &&Order| {
            scope.order_ids.contains(&order.id)
                || order.key.is_some_and(|key| scope.order_keys.contains(&key))
        };
        let lapsed = || self.orders.values().filter(|order| order.has_lapsed(now));
        let lapsed_of = |holder: &Holder| {
            let holds = lapsed().filter(|order| match holder {
                Holder::Sku(sku) => order.items.iter().any(|item| item.sku == *sku),
                Holder::Buyer(buyer) => order.buyer.as_ref() == Some(buyer),
            });
            Some((holder.clone(), Vec::from_iter(holds.map(|order| order.id))))
                .filter(|(_, ids)| !ids.is_empty())
        };
        let found = Found {
            sales: self.sales.clone().into_iter().filter(|(sale, _)| is_read(sale)).collect(),
            products,
            orders: self.orders.values().filter(is_asked).cloned().collect(),
            too_wide: Vec::new(),
            receipts: scope
                .receipts
                .iter()
                .filter_map(|key| Some((*key, *self.receipts.get(key)?)))
                .collect(),
            totals: scope
                .totals
                .iter()
                .map(|(s, b)| ((s.clone(), b.clone()), self.total(s, b)))
                .collect(),
            lapsed: scope.lapsed.iter().filter_map(lapsed_of).collect(),
            any_lapsed: lapsed().next().is_some(),
        };
        self.loads.set(self.loads.get() + 1);
        let (snapshot, held) = (Snapshot::new(scope, now, found), HeldLocks::new(held));
        Round { snapshot, held, lease: Duration::ZERO, seed: self.loads.get() }
    }

    fn total(&self, sale: &SaleName, buyer: &Buyer) -> i64 {
        let counts = |(order, item, _): &(&Order, &Item, i64)| {
            item.sale.as_ref() == Some(sale) && order.buyer.as_ref() == Some(buyer)
        };
        self.live_lines().filter(counts).map(|(.., units)| units).sum()
    }

    fn live_lines(&self) -> impl Iterator<Item = (&Order, &Item, i64)> {
        let live =
            self.orders.values().filter(|o| matches!(o.status, Status::Held | Status::Confirmed));
        live.flat_map(|o| o.items.iter().map(move |item| (o, item, item.quantity - item.returned)))
    }

    fn version(&self, sku: &Sku, segment: u8) -> Version {
        let row = self.products.get(sku).and_then(|product| product.rows.get(usize::from(segment)));
        row.map_or(Version::NONE, |row| row.version)
    }

    /// False, with nothing written, where a version has moved or a key is taken.
    pub fn commit(&mut self, writes: &Writes) -> bool {
        let sale_version = |name| self.sales.get(name).map_or(Version::NONE, |sale| sale.version);
        let key_taken = |key| self.orders.values().any(|order| order.key == Some(key));
        if writes.sales.iter().any(|(name, sale, _)| sale_version(name) != sale.version)
            || writes.segments.iter().any(|(sku, n, row)| self.version(sku, *n) != row.version)
            || writes.changed_orders.iter().any(|o| self.orders[&o.id].version != o.version)
            || writes.new_orders.iter().filter_map(|order| order.key).any(key_taken)
            || writes.receipts.iter().any(|(key, _)| self.receipts.contains_key(key))
        {
            return false;
        }
        let version = writes.version;
        for (name, sale, _) in writes.sales.iter().filter(|(.., used)| *used != SaleUse::Read) {
            self.sales.insert(name.clone(), Sale { version, ..*sale });
        }
        for (sku, product) in &writes.products {
            let stock = self.products.remove(sku).map(|old| old.rows).unwrap_or_default();
            self.products.insert(sku.clone(), Product { rows: stock, ..product.clone() });
        }
        for (sku, segment, row) in &writes.segments {
            let (stock, segment) =
                (&mut self.products.get_mut(sku).unwrap().rows, usize::from(*segment));
            if segment == stock.len() {
                stock.push(Segment::default());
            }
            stock[segment] = Segment { version, ..*row };
        }
        self.orders.extend(writes.new_orders.iter().map(|o| (o.id, Order::clone(o))));
        self.orders.extend(
            writes.changed_orders.iter().map(|o| (o.id, Order { version, ..Order::clone(o) })),
        );
        for entry in &writes.ledger {
            *self.ledger.entry(entry.sku.clone()).or_default() += entry.delta;
        }
        self.receipts.extend(writes.receipts.iter().copied());
        self.orders_by_age.extend(writes.new_orders.iter().map(|order| order.id));
        self.events.extend(writes.events.iter().map(Event::kind));
        true
    }

    pub fn counts(&self) -> BTreeMap<Sku, Counts> {
        self.products.iter().map(|(sku, product)| (sku.clone(), product.counts())).collect()
    }

    pub fn assert_only_held_rows_change(&self, writes: &Writes, held: &[LockKey]) {
        for (sku, segment, _) in &writes.segments {
            let in_use = self.products.get(sku).map_or(1, |product| product.segments);
            assert!(*segment >= in_use || held.contains(&LockKey::Stock(sku.clone(), *segment)));
        }
        for (sale, _, used) in &writes.sales {
            assert!(*used == SaleUse::Read || held.contains(&LockKey::Sale(sale.clone())));
        }
    }

    pub fn assert_balanced(&self) {
        for (sku, product) in &self.products {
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
        let confirmed = writes.events.iter().any(|event| event.kind() == EventKind::OrderConfirmed);
        let reacquired = writes.changed_orders.iter().filter(|order| order.reacquired && confirmed);
        for order in writes.new_orders.iter().chain(reacquired) {
            for sale in order.items.iter().filter_map(|item| item.sale.clone()) {
                if let Some(limit) = self.sales[&sale].rules.per_buyer_limit {
                    assert!(self.total(&sale, order.buyer.as_ref().unwrap()) <= limit);
                }
            }
        }
    }
}
