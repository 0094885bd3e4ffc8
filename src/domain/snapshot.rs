//! What a batch asks the store for, and what it gets.

use std::{
    collections::{BTreeSet, HashMap},
    fmt::Debug,
    hash::Hash,
    slice,
    sync::Arc,
};

use super::{
    Allocation, AllocationName, Buyer, Digest, Entry, EntryId, Order, OrderId, Part, Pick, Product,
    Read, Resource, Sale, SaleName, Sku, Time, footprint::Known,
};

/// The reads of a batch, by table.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub skus: BTreeSet<Sku>,
    pub sales: BTreeSet<SaleName>,
    pub allocations: BTreeSet<AllocationName>,
    pub order_ids: Vec<OrderId>,
    pub order_keys: Vec<Digest>,
    /// The store leaves out the widest of those orders rather than read more lines than this.
    pub max_order_lines: usize,
    pub receipts: Vec<Digest>,
    pub totals: Vec<(SaleName, Buyer)>,
    pub entry_ids: Vec<EntryId>,
    pub live_entries: Vec<(SaleName, Buyer)>,
    pub picks: BTreeSet<(SaleName, Pick)>,
    pub lapsed: BTreeSet<Resource>,
}

impl Scope {
    /// The most lapsed holds that are read for one resource, oldest first.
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
            Read::Entry(id) => self.entry_ids.push(*id),
            Read::LiveEntry(sale, buyer) => self.live_entries.push((sale.clone(), buyer.clone())),
            Read::Entries(sale, pick) => drop(self.picks.insert((sale.clone(), *pick))),
            Read::Lapsed(resource) => drop(self.lapsed.insert(resource.clone())),
        }
    }
}

/// Those of a scope's rows that exist, as of one moment.
#[derive(Default)]
pub struct Found {
    pub products: Vec<(Sku, Product)>,
    /// Also the sales of `products` and `entries`.
    pub sales: Vec<(SaleName, Sale)>,
    pub allocations: Vec<Allocation>,
    pub orders: Vec<Order>,
    pub too_wide: Vec<TooWide>,
    pub receipts: Vec<(Digest, Digest)>,
    pub totals: Vec<((SaleName, Buyer), i64)>,
    /// Also those that `picks` name.
    pub entries: Vec<Entry>,
    pub picks: Vec<((SaleName, Pick), Vec<EntryId>)>,
    pub lapsed: Vec<(Resource, Vec<OrderId>)>,
    /// Whether any hold at all has lapsed. Mostly none has, which spares the search.
    pub any_lapsed: bool,
}

/// An order that was left out.
pub struct TooWide {
    pub id: OrderId,
    pub key: Option<Digest>,
    pub lines: usize,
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
    pub now: Time,
    pub(super) products: Loaded<Sku, Product>,
    pub(super) sales: Loaded<SaleName, Sale>,
    pub(super) allocations: Loaded<AllocationName, Allocation>,
    pub(super) orders: Loaded<OrderId, Arc<Order>>,
    /// The reads that were not made, each with its order's lines.
    pub(super) too_wide: HashMap<Read, usize>,
    pub(super) keyed_orders: Loaded<Digest, OrderId>,
    /// The idempotency keys of all but purchases, each with its request's fingerprint.
    pub(super) receipts: Loaded<Digest, Digest>,
    /// Held and confirmed units, less returns.
    pub(super) totals: Loaded<(SaleName, Buyer), i64>,
    pub(super) lapsed: Loaded<Resource, Vec<OrderId>>,
    pub(super) any_lapsed: bool,
    pub(super) entries: Loaded<EntryId, Arc<Entry>>,
    pub(super) live_entries: Loaded<(SaleName, Buyer), EntryId>,
    pub(super) picks: Loaded<(SaleName, Pick), Vec<EntryId>>,
    /// Whether any of `sales` has one. Mostly none has, which spares each command the search.
    pub(super) any_waitlist: bool,
}

impl Snapshot {
    pub fn new(scope: Scope, now: Time, found: Found) -> Snapshot {
        let mut too_wide = HashMap::new();
        for TooWide { id, key, lines } in found.too_wide {
            too_wide.insert(Read::Order(id), lines);
            too_wide.extend(key.map(|key| (Read::KeyedOrder(key), lines)));
        }
        let was_read = |read| !too_wide.contains_key(&read);
        let order_ids = scope.order_ids.into_iter().filter(|id| was_read(Read::Order(*id)));
        let order_keys =
            scope.order_keys.into_iter().filter(|key| was_read(Read::KeyedOrder(*key)));
        let keyed = found.orders.iter().filter_map(|order| Some((order.key?, order.id)));
        let allocations = found.allocations.into_iter().map(|it| (it.allocation.clone(), it));
        let live = found.entries.iter().filter(|entry| entry.status.is_live());
        let live = live.filter_map(|entry| Some((entry.sale_and_buyer()?, entry.id)));
        Snapshot {
            now,
            any_waitlist: found.sales.iter().any(|(_, sale)| sale.waitlist.is_some()),
            live_entries: Loaded::new(scope.live_entries, live),
            entries: Loaded::new(
                scope.entry_ids,
                found.entries.into_iter().map(|e| (e.id, Arc::new(e))),
            ),
            picks: Loaded::new(scope.picks, found.picks),
            products: Loaded::new(scope.skus, found.products),
            sales: Loaded::new(scope.sales, found.sales),
            allocations: Loaded::new(scope.allocations, allocations),
            keyed_orders: Loaded::new(order_keys, keyed),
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
            Read::Entry(id) => self.entries.is_loaded(&id),
            Read::LiveEntry(sale, buyer) => self.live_entries.is_loaded(&(sale, buyer)),
            Read::Entries(sale, pick) => self.picks.is_loaded(&(sale, pick)),
            Read::Lapsed(resource) => self.lapsed.is_loaded(&resource),
        }
    }

    /// The sales that have a waitlist whose entries could want units of `sku`.
    pub(super) fn waitlists_over(&self, sku: &Sku) -> impl Iterator<Item = (&SaleName, &Sale)> {
        let product = self.any_waitlist.then(|| self.products.peek(sku)).flatten();
        let sales = product.into_iter().flat_map(Product::sales);
        sales.filter_map(|name| {
            Some((name, self.sales.get(name).filter(|it| it.waitlist.is_some())?))
        })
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

    fn claims_on(&self, sku: &Sku) -> impl Iterator<Item = &SaleName> {
        self.waitlists_over(sku)
            .filter(|(_, sale)| sale.may_have_claims(self.now))
            .map(|(name, _)| name)
    }

    fn entries(&self, read: &Read) -> Vec<&Entry> {
        let ids = match read {
            Read::Entry(id) => Some(slice::from_ref(id)),
            Read::LiveEntry(sale, buyer) => {
                self.live_entries.peek(&(sale.clone(), buyer.clone())).map(slice::from_ref)
            }
            Read::Entries(sale, pick) => self.picks.peek(&(sale.clone(), *pick)).map(Vec::as_slice),
            _ => None,
        };
        let found = ids.into_iter().flatten().filter_map(|id| self.entries.peek(id));
        found.map(|entry| &**entry).collect()
    }
}
