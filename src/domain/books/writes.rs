//! What one commit stores.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::actors::Actors;
use crate::domain::{
    Actor, Allocation, Buyer, Digest, Entry, Event, Name, Order, OrderId, Outdated, Owner, Place,
    Product, Read, Reason, Row, Sale, SaleCounts, SaleName, Segment, Sku, Snapshot, Ticket, Time,
    Version,
};

/// Rows carry the version that was loaded, and are sorted, so that commits lock them in one order.
#[derive(Clone, Debug)]
pub struct Writes {
    pub loaded_at: Time,
    /// Names this commit, and becomes the version of every row that it changes.
    pub version: Version,
    pub sales: Vec<(SaleName, Sale, SaleUse)>,
    /// SKUs whose sale, terms, supply or number of segments changed.
    pub products: Vec<(Sku, Product)>,
    pub segments: Vec<(Sku, u8, Segment)>,
    pub allocations: Vec<Allocation>,
    pub new_orders: Vec<Arc<Order>>,
    pub changed_orders: Vec<Arc<Order>>,
    pub new_entries: Vec<Arc<Entry>>,
    pub changed_entries: Vec<Arc<Entry>>,
    pub left_places: Vec<Place>,
    pub new_places: Vec<Place>,
    pub tickets: Vec<Ticket>,
    /// Each SKU that an entry has named, and how its units that are wanted and not offered move.
    pub waitlisted: BTreeMap<(SaleName, Sku), i64>,
    /// How buyers' totals move.
    pub totals: Vec<((SaleName, Buyer), i64)>,
    pub sale_counts: SaleCounts,
    pub ledger: Vec<LedgerEntry>,
    pub receipts: Vec<(Digest, Digest)>,
    pub receipt_owners: BTreeMap<Digest, Owner>,
    /// It is removed last, with all that is only its own. The commit is fenced if it has a use by then.
    pub deleted: Option<Name>,
    pub events: Vec<Event>,
    pub actors: Actors,
    /// SKUs, each with a number that its stock has fallen below.
    pub stock_falls: BTreeSet<(Sku, i64)>,
    /// Sales whose product page these writes outdate.
    pub pages: BTreeSet<SaleName>,
    /// Likewise for what the public may read of a waitlist.
    pub waitlists: BTreeSet<SaleName>,
    /// Sales whose waitlists are written, and are or were not at rest.
    pub restless_lists: BTreeSet<SaleName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SaleUse {
    /// Its rules must be as they were, and its waitlist not have been stirred.
    Read,
    /// A purchase rests on its buyers' totals or its waitlist too, so its version moves.
    VersionMoved,
    /// Its waitlist is no longer quiet. The commit waits for the purchases that are landing, and fences the rest.
    Stirred,
    /// Likewise, for new rules.
    Changed,
}

impl SaleUse {
    pub fn writes_row(self) -> bool {
        self >= SaleUse::VersionMoved
    }
}

#[derive(Clone, Debug)]
pub struct LedgerEntry {
    pub sku: Sku,
    pub delta: i64,
    /// What it adds to the shortfall.
    pub deferred: i64,
    pub reason: Option<Reason>,
    pub actor: Option<Actor>,
    /// The order that the written-off units came back from.
    pub order_id: Option<OrderId>,
}

impl Writes {
    pub fn none(loaded_at: Time, version: Version) -> Writes {
        Writes {
            loaded_at,
            version,
            sales: Vec::new(),
            products: Vec::new(),
            segments: Vec::new(),
            allocations: Vec::new(),
            new_orders: Vec::new(),
            changed_orders: Vec::new(),
            new_entries: Vec::new(),
            changed_entries: Vec::new(),
            left_places: Vec::new(),
            new_places: Vec::new(),
            tickets: Vec::new(),
            waitlisted: BTreeMap::new(),
            totals: Vec::new(),
            sale_counts: SaleCounts::default(),
            ledger: Vec::new(),
            receipts: Vec::new(),
            receipt_owners: BTreeMap::new(),
            deleted: None,
            events: Vec::new(),
            actors: Actors::default(),
            stock_falls: BTreeSet::new(),
            pages: BTreeSet::new(),
            waitlists: BTreeSet::new(),
            restless_lists: BTreeSet::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
            && self.receipts.is_empty()
            && self.sales.is_empty()
            && self.changed_orders.is_empty()
    }

    pub fn changed_sales(&self) -> impl Iterator<Item = &SaleName> {
        self.sales.iter().filter(|(.., used)| *used == SaleUse::Changed).map(|(sale, ..)| sale)
    }

    /// Whether it leaves a waitlist with a step to take.
    pub fn makes_step_due(&self) -> bool {
        let mut written = self.sales.iter().filter(|(.., used)| used.writes_row());
        written.any(|(_, sale, _)| {
            sale.waitlist
                .as_ref()
                .is_some_and(|list| list.due(&sale.rules, self.loaded_at).is_some())
        })
    }

    pub fn outdated(&self) -> Outdated {
        let mut skus = Vec::from_iter(self.segments.iter().map(|(sku, ..)| sku.clone()));
        skus.dedup();
        Outdated {
            skus,
            rules: self.changed_sales().cloned().collect(),
            pages: self.pages.iter().cloned().collect(),
            waitlists: self.waitlists.iter().cloned().collect(),
            claims: self.restless_lists.iter().cloned().collect(),
        }
    }

    /// The stored rows that the commit must be able to lock.
    pub fn rows(&self) -> BTreeSet<Row> {
        let sales = self.sales.iter().filter(|(.., used)| used.writes_row());
        let mut rows = BTreeSet::from_iter(sales.map(|(sale, ..)| Row::Sale(sale.clone())));
        rows.extend(self.allocations.iter().map(|it| Row::Allocation(it.allocation.clone())));
        rows.extend(self.products.iter().map(|(sku, _)| Row::Sku(sku.clone())));
        // These two check a foreign key, though the SKU's row may stay as it is.
        rows.extend(self.ledger.iter().map(|entry| Row::Sku(entry.sku.clone())));
        rows.extend(self.waitlisted.keys().map(|(_, sku)| Row::Sku(sku.clone())));
        if let Some(Name::Sku(sku)) = &self.deleted {
            rows.insert(Row::Sku(sku.clone()));
        }
        rows.extend(self.segments.iter().map(|(sku, n, _)| Row::Stock(sku.clone(), *n)));
        rows.extend(self.changed_orders.iter().map(|order| Row::Order(order.id)));
        rows.extend(self.totals.iter().map(|((s, b), _)| Row::Total(s.clone(), b.clone())));
        rows
    }

    /// The SKU by which a load shows whether it saw these writes. `None` if no batch may be decided
    /// on them before they land: a change of rules, SKUs or allocations is too rare to be worth that,
    /// and only a load can tell which entries fit.
    pub fn overlap_sku(&self) -> Option<&Sku> {
        let plain = self.products.is_empty()
            && self.allocations.is_empty()
            && self.deleted.is_none()
            && self.changed_sales().next().is_none()
            && self.restless_lists.is_empty()
            && self.waitlists.is_empty()
            && self.new_entries.is_empty()
            && self.changed_entries.is_empty()
            && self.tickets.is_empty();
        self.segments.first().filter(|_| plain).map(|(sku, ..)| sku)
    }

    /// Makes `snapshot`, which has loaded `overlap_sku`, show these writes whether it saw them or not.
    /// The result is true only if they land.
    pub fn apply_to(&self, snapshot: &mut Snapshot) {
        let Some((sku, segment, before)) = self.segments.first() else { return };
        let seen =
            snapshot.rows.products.get(sku).and_then(|it| it.rows.get(usize::from(*segment)));
        if seen.is_none_or(|row| row.version != before.version) {
            return;
        }
        let version = self.version;
        for (name, sale, _) in self.sales.iter().filter(|(.., used)| used.writes_row()) {
            snapshot.rows.sales.insert(name.clone(), Sale { version, ..sale.clone() });
        }
        for (sku, segment, row) in &self.segments {
            let product = snapshot.rows.products.get_mut(sku);
            if let Some(loaded) = product.and_then(|it| it.rows.get_mut(usize::from(*segment))) {
                *loaded = Segment { version, ..*row };
            }
        }
        for order in &self.new_orders {
            if let Some(key) = order.key.filter(|key| snapshot.was_asked(&Read::KeyedOrder(*key))) {
                snapshot.rows.order_keys.insert(key, order.id);
                snapshot.rows.orders.insert(order.id, order.clone());
            }
        }
        for order in &self.changed_orders {
            if let Some(loaded) = snapshot.rows.orders.get_mut(&order.id) {
                *loaded = Arc::new(Order { version, ..Order::clone(order) });
            }
        }
        for (total @ (sale, buyer), units) in &self.totals {
            if snapshot.check_total_loaded(sale, buyer).is_ok() {
                *snapshot.rows.totals.entry(total.clone()).or_default() += units;
            }
        }
        snapshot.rows.receipts.extend(self.receipts.iter().copied());
    }
}
