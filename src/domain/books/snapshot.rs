//! What a batch asks the store for, and what it gets.

use std::{
    collections::{BTreeMap, BTreeSet},
    slice,
    sync::Arc,
};

use super::{layer::Layer, reads::Known};
use crate::domain::{
    Allocation, AllocationName, Buyer, Digest, Entry, EntryId, Name, Order, OrderId, Part, Pick,
    Product, Read, Resource, Sale, SaleName, Sku, Stop, Time, Use,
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
    pub uses: BTreeSet<Name>,
    pub parts: BTreeSet<SaleName>,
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
            Read::Entries(sale, pick) => drop(self.picks.insert((sale.clone(), pick.clone()))),
            Read::Lapsed(resource) => drop(self.lapsed.insert(resource.clone())),
            Read::Use(name) => drop(self.uses.insert(name.clone())),
            Read::Parts(sale) => drop(self.parts.insert(sale.clone())),
        }
    }

    fn into_reads(self) -> impl Iterator<Item = Read> {
        (self.skus.into_iter().map(Read::Sku))
            .chain(self.sales.into_iter().map(Read::Sale))
            .chain(self.allocations.into_iter().map(Read::Allocation))
            .chain(self.order_ids.into_iter().map(Read::Order))
            .chain(self.order_keys.into_iter().map(Read::KeyedOrder))
            .chain(self.receipts.into_iter().map(Read::Receipt))
            .chain(self.totals.into_iter().map(|(sale, buyer)| Read::Total(sale, buyer)))
            .chain(self.entry_ids.into_iter().map(Read::Entry))
            .chain(self.live_entries.into_iter().map(|(sale, buyer)| Read::LiveEntry(sale, buyer)))
            .chain(self.picks.into_iter().map(|(sale, pick)| Read::Entries(sale, pick)))
            .chain(self.lapsed.into_iter().map(Read::Lapsed))
            .chain(self.uses.into_iter().map(Read::Use))
            .chain(self.parts.into_iter().map(Read::Parts))
    }
}

/// Those of a scope's rows that exist, as of one moment.
#[derive(Default)]
pub struct Found {
    pub products: Vec<(Sku, Product)>,
    /// Also the sales of `products` and `entries`.
    pub sales: Vec<(SaleName, Sale)>,
    /// Also those that list one of `products`, and whose `release_at` has come.
    pub allocations: Vec<Allocation>,
    pub orders: Vec<Order>,
    pub too_wide: Vec<TooWide>,
    pub receipts: Vec<(Digest, Digest)>,
    /// No rule reads one in a sale without a limit, so those may be left out.
    pub totals: Vec<((SaleName, Buyer), i64)>,
    /// Also those that `picks` name.
    pub entries: Vec<Entry>,
    pub picks: Vec<((SaleName, Pick), Vec<EntryId>)>,
    pub lapsed: Vec<(Resource, Vec<OrderId>)>,
    /// Whether any hold at all has lapsed. Mostly none has, which spares the search.
    pub any_lapsed: bool,
    pub uses: Vec<(Name, Use)>,
    pub parts: Vec<(SaleName, Vec<Sku>)>,
}

/// An order that was left out.
pub struct TooWide {
    pub id: OrderId,
    pub key: Option<Digest>,
    pub lines: usize,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub now: Time,
    pub(crate) rows: Layer,
    /// By these a row that does not exist is told from one that nobody asked for.
    asked: BTreeSet<Read>,
    /// The reads that were not made, each with its order's lines.
    pub(crate) too_wide: BTreeMap<Read, usize>,
    pub(crate) picks: BTreeMap<(SaleName, Pick), Vec<EntryId>>,
    lapsed: BTreeMap<Resource, Vec<OrderId>>,
    any_lapsed: bool,
    uses: BTreeMap<Name, Use>,
    parts: BTreeMap<SaleName, Vec<Sku>>,
    /// These three are about its sales. Mostly they are false, which spares each command a look at those.
    pub(crate) any_waitlist: bool,
    pub(crate) any_restless_list: bool,
    pub(crate) any_ended_sale: bool,
}

impl Snapshot {
    pub fn new(scope: Scope, now: Time, found: Found) -> Snapshot {
        let mut too_wide = BTreeMap::new();
        for TooWide { id, key, lines } in found.too_wide {
            too_wide.insert(Read::Order(id), lines);
            too_wide.extend(key.map(|key| (Read::KeyedOrder(key), lines)));
        }
        let live = found.entries.iter().filter(|entry| entry.status.is_live());
        let sales = BTreeMap::from_iter(found.sales);
        let ranked = |entry: Entry| {
            let list = sales.get(&entry.sale).and_then(|sale| sale.waitlist.as_ref());
            let rank = list.map_or(entry.rank, |list| list.rank_of(&entry));
            (entry.id, Arc::new(Entry { rank, ..entry }))
        };
        let rows = Layer {
            live_entries: live.filter_map(|it| Some((it.sale_and_buyer()?, it.id))).collect(),
            entries: found.entries.into_iter().map(ranked).collect(),
            order_keys: found.orders.iter().filter_map(|it| Some((it.key?, it.id))).collect(),
            orders: found.orders.into_iter().map(|it| (it.id, Arc::new(it))).collect(),
            allocations: found
                .allocations
                .into_iter()
                .map(|it| (it.allocation.clone(), it))
                .collect(),
            products: found.products.into_iter().collect(),
            sales,
            receipts: found.receipts.into_iter().collect(),
            totals: found.totals.into_iter().collect(),
        };
        Snapshot {
            now,
            any_waitlist: rows.sales.values().any(|sale| sale.waitlist.is_some()),
            any_restless_list: rows.sales.values().any(|sale| sale.has_restless_waitlist(now)),
            any_ended_sale: rows.sales.values().any(|sale| sale.rules.has_ended(now)),
            rows,
            asked: scope.into_reads().filter(|read| !too_wide.contains_key(read)).collect(),
            too_wide,
            picks: found.picks.into_iter().collect(),
            lapsed: found.lapsed.into_iter().collect(),
            any_lapsed: found.any_lapsed,
            uses: found.uses.into_iter().collect(),
            parts: found.parts.into_iter().collect(),
        }
    }

    pub(crate) fn was_asked(&self, read: &Read) -> bool {
        self.asked.contains(read)
    }

    pub(in crate::domain) fn check_loaded(&self, read: Read) -> Result<(), Stop> {
        if self.was_asked(&read) { Ok(()) } else { Err(Stop::Missing(read)) }
    }

    /// A search's candidates come with their buyers' totals, unasked.
    pub(in crate::domain) fn check_total_loaded(
        &self,
        sale: &SaleName,
        buyer: &Buyer,
    ) -> Result<(), Stop> {
        if self.rows.totals.contains_key(&(sale.clone(), buyer.clone())) {
            return Ok(());
        }
        self.check_loaded(Read::Total(sale.clone(), buyer.clone()))
    }

    pub(in crate::domain) fn lapsed_holds(&self, resource: Resource) -> Result<&[OrderId], Stop> {
        let holds = self.lapsed.get(&resource).map_or(&[][..], Vec::as_slice);
        if self.any_lapsed {
            self.check_loaded(Read::Lapsed(resource))?;
        }
        Ok(holds)
    }

    pub(in crate::domain) fn use_of(&self, name: &Name) -> Result<Option<&Use>, Stop> {
        self.check_loaded(Read::Use(name.clone()))?;
        Ok(self.uses.get(name))
    }

    /// The sales whose running waitlists could want units of `sku`.
    pub(crate) fn waitlists_over(&self, sku: &Sku) -> impl Iterator<Item = (&SaleName, &Sale)> {
        let product = self.rows.products.get(sku).filter(|_| self.any_waitlist);
        let names = product.into_iter().flat_map(Product::sales);
        let sales = names.filter_map(|name| self.rows.sales.get_key_value(name));
        sales.filter(|(_, sale)| sale.has_running_waitlist(self.now))
    }
}

impl Known for Snapshot {
    fn order(&self, id: OrderId) -> Option<&Order> {
        self.rows.orders.get(&id).map(|order| &**order)
    }

    fn sale_of(&self, sku: &Sku) -> Option<&SaleName> {
        self.rows.products.get(sku)?.sale.as_ref()
    }

    fn parts_of(&self, sku: &Sku) -> &[Part] {
        self.rows.products.get(sku).map_or(&[], |product| &product.terms.uses)
    }

    fn claims_on(&self, sku: &Sku) -> Vec<&SaleName> {
        let claiming = self.waitlists_over(sku).filter(|(_, sale)| sale.may_have_claims(self.now));
        claiming.map(|(name, _)| name).collect()
    }

    fn has_waiting_entries(&self, sale: &SaleName) -> bool {
        self.rows.sales.get(sale).is_some_and(|sale| sale.has_waiting_entries(self.now))
    }

    fn parts_in(&self, sale: &SaleName) -> &[Sku] {
        self.parts.get(sale).map_or(&[], Vec::as_slice)
    }

    fn allocation(&self, name: &AllocationName) -> Option<&Allocation> {
        self.rows.allocations.get(name)
    }

    fn entries(&self, read: &Read) -> Vec<&Entry> {
        let ids = match read {
            Read::Entry(id) => Some(slice::from_ref(id)),
            Read::LiveEntry(sale, buyer) => {
                self.rows.live_entries.get(&(sale.clone(), buyer.clone())).map(slice::from_ref)
            }
            Read::Entries(sale, pick) => {
                self.picks.get(&(sale.clone(), pick.clone())).map(Vec::as_slice)
            }
            _ => None,
        };
        let found = ids.into_iter().flatten().filter_map(|id| self.rows.entries.get(id));
        found.map(|entry| &**entry).collect()
    }
}
