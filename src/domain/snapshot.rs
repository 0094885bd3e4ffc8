//! What a batch asks the store for, and what it gets.

use std::{
    collections::{BTreeSet, HashMap},
    fmt::Debug,
    hash::Hash,
    sync::Arc,
};

use super::{
    Allocation, AllocationName, Buyer, Digest, Holder, Order, OrderId, Part, Product, Read, Sale,
    SaleName, Sku, Time, footprint::Known,
};

/// The reads of a batch, by table.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub skus: BTreeSet<Sku>,
    pub sales: BTreeSet<SaleName>,
    pub allocations: BTreeSet<AllocationName>,
    pub order_ids: Vec<OrderId>,
    /// The store leaves out the widest of `order_ids` rather than read more lines than this.
    pub max_order_lines: usize,
    pub order_keys: Vec<Digest>,
    pub receipts: Vec<Digest>,
    pub totals: Vec<(SaleName, Buyer)>,
    pub lapsed: BTreeSet<Holder>,
}

impl Scope {
    /// The most lapsed holds that are read for one holder, oldest first.
    pub const MAX_LAPSED: usize = 256;

    pub fn add(&mut self, read: &Read) {
        match read {
            Read::Sku(sku) => drop(self.skus.insert(sku.clone())),
            Read::Sale(sale) => drop(self.sales.insert(sale.clone())),
            Read::Allocation(name) => drop(self.allocations.insert(name.clone())),
            Read::Order(id) => self.order_ids.push(*id),
            Read::KeyedOrder(key) => self.order_keys.push(*key),
            Read::Receipt(key) => self.receipts.push(*key),
            Read::Total(sale, buyer) => self.totals.push((sale.clone(), buyer.clone())),
            Read::Lapsed(holder) => drop(self.lapsed.insert(holder.clone())),
        }
    }
}

/// Those of a scope's rows that exist, as of one moment.
#[derive(Default)]
pub struct Found {
    pub products: Vec<(Sku, Product)>,
    /// Also the sales of `products`.
    pub sales: Vec<(SaleName, Sale)>,
    pub allocations: Vec<Allocation>,
    pub orders: Vec<Order>,
    /// The orders that were left out, each with its number of lines.
    pub too_wide: Vec<(OrderId, usize)>,
    pub receipts: Vec<(Digest, Digest)>,
    pub totals: Vec<((SaleName, Buyer), i64)>,
    pub lapsed: Vec<(Holder, Vec<OrderId>)>,
    /// Whether any hold at all has lapsed. Mostly none has, which spares the search.
    pub any_lapsed: bool,
}

/// The loaded rows of one table. It tells a row that does not exist from one that nobody asked for.
#[derive(Clone, Debug)]
pub(super) struct Loaded<K, V>(HashMap<K, Option<V>>);

impl<K: Hash + Eq + Debug, V> Loaded<K, V> {
    fn new(asked: impl IntoIterator<Item = K>, found: impl IntoIterator<Item = (K, V)>) -> Self {
        let mut rows = HashMap::from_iter(asked.into_iter().map(|name| (name, None)));
        rows.extend(found.into_iter().map(|(name, row)| (name, Some(row))));
        Loaded(rows)
    }

    #[track_caller]
    pub fn get(&self, name: &K) -> Option<&V> {
        self.0.get(name).unwrap_or_else(|| panic!("{name:?} was not loaded")).as_ref()
    }

    #[track_caller]
    pub fn slot(&mut self, name: &K) -> &mut Option<V> {
        self.0.get_mut(name).unwrap_or_else(|| panic!("{name:?} was not loaded"))
    }

    pub fn is_loaded(&self, name: &K) -> bool {
        self.0.contains_key(name)
    }

    /// For guesses, to which "not loaded" and "does not exist" are the same.
    pub fn peek(&self, name: &K) -> Option<&V> {
        self.0.get(name)?.as_ref()
    }

    pub fn put(&mut self, name: K, row: V) {
        self.0.insert(name, Some(row));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, Option<&V>)> {
        self.0.iter().map(|(name, row)| (name, row.as_ref()))
    }
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) now: Time,
    pub(super) products: Loaded<Sku, Product>,
    pub(super) sales: Loaded<SaleName, Sale>,
    pub(super) allocations: Loaded<AllocationName, Allocation>,
    pub(super) orders: Loaded<OrderId, Arc<Order>>,
    pub(super) too_wide: HashMap<OrderId, usize>,
    pub(super) keyed_orders: Loaded<Digest, OrderId>,
    /// The idempotency keys of all but purchases, each with its request's fingerprint.
    pub(super) receipts: Loaded<Digest, Digest>,
    /// Held and confirmed units, less returns.
    pub(super) totals: Loaded<(SaleName, Buyer), i64>,
    pub(super) lapsed: Loaded<Holder, Vec<OrderId>>,
    pub(super) any_lapsed: bool,
}

impl Snapshot {
    pub fn new(scope: Scope, now: Time, found: Found) -> Snapshot {
        let too_wide = HashMap::from_iter(found.too_wide);
        let order_ids = scope.order_ids.into_iter().filter(|id| !too_wide.contains_key(id));
        let keyed = found.orders.iter().filter_map(|order| Some((order.key?, order.id)));
        let allocations = found.allocations.into_iter().map(|it| (it.allocation.clone(), it));
        Snapshot {
            now,
            products: Loaded::new(scope.skus, found.products),
            sales: Loaded::new(scope.sales, found.sales),
            allocations: Loaded::new(scope.allocations, allocations),
            keyed_orders: Loaded::new(scope.order_keys, keyed),
            orders: Loaded::new(order_ids, found.orders.into_iter().map(|o| (o.id, Arc::new(o)))),
            too_wide,
            receipts: Loaded::new(scope.receipts, found.receipts),
            totals: Loaded::new(scope.totals, found.totals),
            lapsed: Loaded::new(scope.lapsed, found.lapsed),
            any_lapsed: found.any_lapsed,
        }
    }

    pub(super) fn has(&self, read: Read) -> bool {
        match read {
            Read::Sku(sku) => self.products.is_loaded(&sku),
            Read::Sale(sale) => self.sales.is_loaded(&sale),
            Read::Allocation(name) => self.allocations.is_loaded(&name),
            Read::Order(id) => self.orders.is_loaded(&id),
            Read::KeyedOrder(key) => self.keyed_orders.is_loaded(&key),
            Read::Receipt(key) => self.receipts.is_loaded(&key),
            Read::Total(sale, buyer) => self.totals.is_loaded(&(sale, buyer)),
            Read::Lapsed(holder) => self.lapsed.is_loaded(&holder),
        }
    }
}

impl Known for Snapshot {
    fn order(&self, id: OrderId) -> Option<&Order> {
        self.orders.peek(&id).map(|order| &**order)
    }

    fn allocation(&self, name: &AllocationName) -> Option<&Allocation> {
        self.allocations.peek(name)
    }

    fn sale_of(&self, sku: &Sku) -> Option<&SaleName> {
        self.products.peek(sku)?.sale.as_ref()
    }

    fn parts_of(&self, sku: &Sku) -> &[Part] {
        self.products.peek(sku).map_or(&[], |product| &product.terms.uses)
    }
}
