//! Stored rows, changed only by plans' writes and under the same version checks as a commit.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use crate::domain::*;

#[derive(Default)]
pub struct Tables {
    seconds: i64,
    pub products: BTreeMap<Sku, Product>,
    pub allocations: BTreeMap<AllocationName, Allocation>,
    pub sales: BTreeMap<SaleName, Sale>,
    orders: BTreeMap<OrderId, Order>,
    receipts: HashMap<Digest, Digest>,
    orders_by_age: Vec<OrderId>,
    /// The SKUs and sales that a stored order has had.
    ordered: BTreeSet<Name>,
    pub ledger: BTreeMap<Sku, i64>,
    pub deferred: BTreeMap<Sku, i64>,
    pub events: Vec<EventKind>,
    loads: Cell<u64>,
}

impl Tables {
    pub fn wait(&mut self, seconds: i64) {
        self.seconds += seconds;
    }

    pub fn now(&self) -> Time {
        Time::EPOCH.plus_seconds(self.seconds)
    }

    pub fn order_of_age(&self, age: usize) -> OrderId {
        self.orders_by_age.iter().rev().nth(age).copied().unwrap_or(OrderId::floor(Time::EPOCH))
    }

    /// Loads `reads` and no more.
    pub fn load<'a>(&self, reads: impl Iterator<Item = &'a Read>, held: &[LockKey]) -> Round {
        let now = self.now();
        let mut scope = Scope::default();
        reads.for_each(|read| scope.add(read));
        let products = Vec::from_iter(
            self.products.clone().into_iter().filter(|(sku, _)| scope.skus.contains(sku)),
        );
        let is_read = |sale: &SaleName| {
            scope.sales.contains(sale)
                || products.iter().any(|(_, p)| p.sales().any(|it| it == sale))
        };
        let is_asked = |order: &&Order| {
            scope.order_ids.contains(&order.id)
                || order.key.is_some_and(|key| scope.order_keys.contains(&key))
        };
        let lapsed = || self.orders.values().filter(|order| order.has_lapsed(now));
        let lapsed_of = |resource: &Resource| {
            let holds = lapsed().filter(|order| match resource {
                Resource::Units(sku) => {
                    order.items.iter().any(|item| self.per_unit(&item.sku, sku) > 0)
                }
                Resource::Limit(sale, buyer) => {
                    order.buyer.as_ref() == Some(buyer)
                        && order.items.iter().any(|item| item.sale.as_ref() == Some(sale))
                }
            });
            Some((resource.clone(), Vec::from_iter(holds.map(|order| order.id))))
                .filter(|(_, ids)| !ids.is_empty())
        };
        let is_limited = |sale: &SaleName| {
            self.sales.get(sale).is_some_and(|it| it.rules.per_buyer_limit.is_some())
        };
        let found = Found {
            sales: self.sales.clone().into_iter().filter(|(sale, _)| is_read(sale)).collect(),
            products,
            allocations: scope
                .allocations
                .iter()
                .filter_map(|name| self.allocations.get(name))
                .cloned()
                .collect(),
            orders: self.orders.values().filter(is_asked).cloned().collect(),
            receipts: scope
                .receipts
                .iter()
                .filter_map(|key| Some((*key, *self.receipts.get(key)?)))
                .collect(),
            totals: scope
                .totals
                .iter()
                .filter(|(sale, _)| is_limited(sale))
                .map(|(s, b)| ((s.clone(), b.clone()), self.total(s, b)))
                .collect(),
            lapsed: scope.lapsed.iter().filter_map(lapsed_of).collect(),
            any_lapsed: lapsed().next().is_some(),
            uses: scope
                .uses
                .iter()
                .filter_map(|name| Some((name.clone(), self.use_of(name)?)))
                .collect(),
            parts: scope.parts.iter().map(|sale| (sale.clone(), self.parts_in(sale))).collect(),
            ..Found::default()
        };
        self.loads.set(self.loads.get() + 1);
        let snapshot = Snapshot::new(scope, now, found);
        let held = HeldLocks::new(held);
        Round { snapshot, held, lease: Duration::ZERO, seed: self.loads.get() }
    }

    fn parts_in(&self, sale: &SaleName) -> Vec<Sku> {
        let members = self.products.values().filter(|it| it.sale.as_ref() == Some(sale));
        let parts = members.flat_map(|it| &it.terms.uses).map(|part| part.sku.clone());
        BTreeSet::from_iter(parts).into_iter().collect()
    }

    fn use_of(&self, name: &Name) -> Option<Use> {
        match name {
            _ if self.ordered.contains(name) => Some(Use::Order),
            Name::Sku(sku) => {
                let bundle =
                    self.products.keys().find(|it| *it != sku && self.per_unit(it, sku) > 0);
                let allocation = self.allocations.iter().find(|(_, it)| it.lists(sku));
                let by_allocation = allocation.map(|(name, _)| Use::Allocation(name.clone()));
                bundle.cloned().map(Use::Bundle).or(by_allocation)
            }
            Name::Sale(sale) => {
                let member = self.products.iter().find(|(_, it)| it.sale.as_ref() == Some(sale));
                member.map(|(sku, _)| Use::Sku(sku.clone()))
            }
            Name::Allocation(_) => None,
        }
    }

    fn delete(&mut self, name: &Name) {
        match name {
            Name::Sku(sku) => {
                self.products.remove(sku);
                self.ledger.remove(sku);
                self.deferred.remove(sku);
            }
            Name::Sale(sale) => {
                for terms in self.products.values_mut().map(|product| &mut product.terms) {
                    terms.shown_in =
                        terms.shown_in.iter().filter(|it| *it != sale).cloned().collect();
                }
                self.sales.remove(sale);
            }
            Name::Allocation(name) => drop(self.allocations.remove(name)),
        }
    }

    /// How much of `sku` a unit of `line` takes.
    pub fn per_unit(&self, line: &Sku, sku: &Sku) -> i64 {
        let part = self.products[line].terms.uses.iter().find(|part| part.sku == *sku);
        part.map_or((line == sku).into(), |part| part.quantity)
    }

    pub fn total(&self, sale: &SaleName, buyer: &Buyer) -> i64 {
        let counts = |(order, item, _): &(&Order, &Item, i64)| {
            item.sale.as_ref() == Some(sale) && order.buyer.as_ref() == Some(buyer)
        };
        self.live_lines().filter(counts).map(|(_, item, units)| units * item.counts_as).sum()
    }

    pub fn live_lines(&self) -> impl Iterator<Item = (&Order, &Item, i64)> {
        let live =
            self.orders.values().filter(|o| matches!(o.status, Status::Held | Status::Confirmed));
        live.flat_map(|o| o.items.iter().map(move |item| (o, item, item.quantity - item.returned)))
    }

    fn version(&self, sku: &Sku, segment: u8) -> Version {
        let row = self.products.get(sku).and_then(|product| product.rows.get(usize::from(segment)));
        row.map_or(Version::NONE, |row| row.version)
    }

    /// False, with nothing written, where a version has moved, a key is taken or a name is in use.
    pub fn commit(&mut self, writes: &Writes) -> bool {
        let allocation_version =
            |name| self.allocations.get(name).map_or(Version::NONE, |it| it.version);
        let key_taken = |key| self.orders.values().any(|order| order.key == Some(key));
        let has_changed = |(name, sale, used): &(SaleName, Sale, SaleUse)| match used {
            SaleUse::Read => self.sales.get(name).is_none_or(|it| it.rules != sale.rules),
            _ => self.sales.get(name).map_or(Version::NONE, |it| it.version) != sale.version,
        };
        if writes.sales.iter().any(has_changed)
            || writes.deleted.iter().any(|name| self.use_of(name).is_some())
            || writes.segments.iter().any(|(sku, n, row)| self.version(sku, *n) != row.version)
            || writes.allocations.iter().any(|it| allocation_version(&it.allocation) != it.version)
            || writes.changed_orders.iter().any(|o| self.orders[&o.id].version != o.version)
            || writes.new_orders.iter().filter_map(|order| order.key).any(key_taken)
            || writes.receipts.iter().any(|(key, _)| self.receipts.contains_key(key))
        {
            return false;
        }
        let version = writes.version;
        for (name, sale, _) in writes.sales.iter().filter(|(.., used)| used.writes_row()) {
            self.sales.insert(name.clone(), Sale { version, ..sale.clone() });
        }
        for (sku, product) in &writes.products {
            let stock = self.products.remove(sku).map(|old| old.rows).unwrap_or_default();
            self.products.insert(sku.clone(), Product { rows: stock, ..product.clone() });
        }
        for (sku, segment, row) in &writes.segments {
            let stock = &mut self.products.get_mut(sku).unwrap().rows;
            let segment = usize::from(*segment);
            if segment == stock.len() {
                stock.push(Segment::default());
            }
            stock[segment] = Segment { version, ..*row };
        }
        for written in &writes.allocations {
            self.allocations
                .insert(written.allocation.clone(), Allocation { version, ..written.clone() });
        }
        self.orders.extend(writes.new_orders.iter().map(|o| (o.id, Order::clone(o))));
        self.orders.extend(
            writes.changed_orders.iter().map(|o| (o.id, Order { version, ..Order::clone(o) })),
        );
        for entry in &writes.ledger {
            *self.ledger.entry(entry.sku.clone()).or_default() += entry.delta;
            *self.deferred.entry(entry.sku.clone()).or_default() += entry.deferred;
        }
        self.receipts.extend(writes.receipts.iter().copied());
        self.orders_by_age.extend(writes.new_orders.iter().map(|order| order.id));
        for item in writes.new_orders.iter().chain(&writes.changed_orders).flat_map(|it| &it.items)
        {
            self.ordered.insert(Name::Sku(item.sku.clone()));
            self.ordered.extend(item.sale.clone().map(Name::Sale));
        }
        if let Some(name) = &writes.deleted {
            self.delete(name);
        }
        self.events.extend(writes.events.iter().map(Event::kind));
        true
    }

    pub fn counts(&self) -> BTreeMap<Sku, Counts> {
        self.products.iter().map(|(sku, product)| (sku.clone(), product.counts())).collect()
    }

    pub fn allocations_left(&self) -> BTreeMap<(AllocationName, Sku), i64> {
        let items =
            self.allocations.iter().flat_map(|(name, it)| it.items.iter().map(move |i| (name, i)));
        items.map(|(name, item)| ((name.clone(), item.sku.clone()), item.remaining)).collect()
    }
}
