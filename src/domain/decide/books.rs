//! The working copy of a snapshot: what is held, what has changed, and the steps that rules share.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use rand::{RngCore, SeedableRng, rngs::StdRng};

use super::stop::Stop;
use crate::domain::{
    Allocation, AllocationName, Chore, Digest, Entry, EntryId, Event, EventOrder, HeldLocks, Need,
    Order, OrderId, Product, Refusal, Resource, Rules, Sale, SaleName, SaleUse, SegmentSet, Sku,
    Snapshot, Version, Writes,
};

pub(super) struct Books {
    pub state: Snapshot,
    pub writes: Writes,
    pub locks: HeldLocks,
    pub lease: Duration,
    pub freed: BTreeMap<Resource, i64>,
    /// SKUs that are new, or have new terms.
    pub redefined: BTreeSet<Sku>,
    /// The waitlists whose locks the command in hand needs, if it writes anything.
    pub touched_waitlists: Vec<SaleName>,
    /// SKUs with a shortfall, to which the command in hand has given units back.
    pub to_settle: Vec<Sku>,
    /// Waitlists on which other entries may fit now than did at the load.
    pub stale_picks: BTreeSet<SaleName>,
    /// Each with whether it is new.
    pub written_entries: BTreeMap<EntryId, (Arc<Entry>, bool)>,
    pub written_products: BTreeSet<Sku>,
    written_segments: BTreeMap<Sku, SegmentSet>,
    written_allocations: BTreeSet<AllocationName>,
    used_sales: BTreeMap<SaleName, SaleUse>,
    /// Each as it now stands, and whether it is new.
    written_orders: BTreeMap<OrderId, (Arc<Order>, bool)>,
    seed: u64,
    random: StdRng,
}

impl Books {
    pub fn open(state: Snapshot, locks: HeldLocks, lease: Duration, seed: u64) -> Books {
        let mut random = StdRng::seed_from_u64(seed);
        Books {
            writes: Writes::none(state.now, Version::draw(&mut random)),
            state,
            locks,
            lease,
            freed: BTreeMap::new(),
            redefined: BTreeSet::new(),
            touched_waitlists: Vec::new(),
            to_settle: Vec::new(),
            stale_picks: BTreeSet::new(),
            written_entries: BTreeMap::new(),
            written_products: BTreeSet::new(),
            written_segments: BTreeMap::new(),
            written_allocations: BTreeSet::new(),
            used_sales: BTreeMap::new(),
            written_orders: BTreeMap::new(),
            seed,
            random,
        }
    }

    pub fn close(self) -> Writes {
        let Books { state, mut writes, mut used_sales, .. } = self;
        let product = |sku: &Sku| state.products.get(sku).expect("a written SKU exists");
        let over_stock = self.written_segments.keys().flat_map(|sku| product(sku).sales());
        for sale in over_stock.chain(writes.totals.iter().map(|((sale, _), _)| sale)) {
            used_sales.entry(sale.clone()).or_insert(SaleUse::Watched);
        }
        for (name, used) in used_sales {
            let sale = state.sales.get(&name).expect("a used sale exists").clone();
            writes.sales.push((name, sale, used));
        }
        for sku in self.written_products {
            writes.products.push((sku.clone(), product(&sku).clone()));
        }
        for (sku, segments) in self.written_segments {
            let product @ Product { rows, .. } = product(&sku);
            writes.segments.extend(segments.iter().map(|n| (sku.clone(), n, rows[usize::from(n)])));
            writes.pages.extend(product.sales().cloned());
        }
        writes.sale_counts.keep_changes();
        writes.pages.extend(writes.sale_counts.by_sku.keys().map(|(sale, _)| sale.clone()));
        let allocations = self.written_allocations.iter().map(|name| state.allocations.get(name));
        writes.allocations.extend(allocations.flatten().cloned());
        for (order, new) in self.written_orders.into_values() {
            if new { &mut writes.new_orders } else { &mut writes.changed_orders }.push(order);
        }
        for (entry, new) in self.written_entries.into_values() {
            if new { &mut writes.new_entries } else { &mut writes.changed_entries }.push(entry);
        }
        writes
    }

    pub fn product(&self, sku: &Sku) -> Result<&Product, Refusal> {
        self.state.products.get(sku).ok_or_else(|| Refusal::UnknownSku(sku.clone()))
    }

    pub fn product_mut(&mut self, sku: &Sku) -> &mut Product {
        self.state.products.slot(sku).as_mut().expect("a SKU is looked up before it is written")
    }

    /// For a name that has been looked up, or that a stored row gave. SKUs are never deleted.
    pub fn existing(&self, sku: &Sku) -> &Product {
        self.state.products.get(sku).expect("a line's or a part's SKU exists")
    }

    pub fn allocation(&self, name: &AllocationName) -> Result<&Allocation, Refusal> {
        self.state.allocations.get(name).ok_or_else(|| Refusal::UnknownAllocation(name.clone()))
    }

    pub fn write_allocation(&mut self, name: &AllocationName) -> &mut Allocation {
        self.written_allocations.insert(name.clone());
        self.state.allocations.slot(name).as_mut().expect("it is looked up before it is written")
    }

    /// For a name that a stored row gave. Sales are never deleted.
    pub fn sale(&self, sale: &SaleName) -> &Sale {
        self.state.sales.get(sale).expect("a SKU's or an order's sale exists")
    }

    pub fn rules(&self, sale: &Option<SaleName>) -> Rules {
        sale.as_ref().map(|sale| self.sale(sale).rules).unwrap_or_default()
    }

    /// The last check before any write. It stops the command unless all of `needs` are held, and the
    /// locks of the waitlists that it touches. Their sales' versions move, which also wakes the job
    /// that makes offers.
    pub fn require(&mut self, mut needs: Vec<Need>) -> Result<(), Stop> {
        needs.extend(self.touched_waitlists.iter().map(Need::sale));
        if !self.locks.meets(&needs) {
            return Err(Stop::Needs(needs));
        }
        self.touched_waitlists
            .clone()
            .iter()
            .for_each(|sale| self.use_sale(sale, SaleUse::VersionMoved));
        Ok(())
    }

    /// For a command that needs no other lock.
    pub fn require_waitlists(&mut self) -> Result<(), Stop> {
        self.require(Vec::new())
    }

    /// A lapsed hold refuses nobody, so `refusal` stands only if `resource` has none.
    pub fn refuse_unless_lapsed(&self, resource: Resource, refusal: Refusal) -> Stop {
        if !self.state.any_lapsed {
            return refusal.into();
        }
        if !self.state.lapsed.is_loaded(&resource) {
            return Stop::Load { searching: true };
        }
        match self.state.lapsed.get(&resource) {
            Some(holds) => Stop::after(holds.iter().copied().map(Chore::Expire)),
            None => refusal.into(),
        }
    }

    pub fn write_segments(&mut self, sku: &Sku, more: SegmentSet) {
        let written = self.written_segments.entry(sku.clone()).or_default();
        *written = *written | more;
    }

    pub fn use_sale(&mut self, sale: &SaleName, used: SaleUse) {
        let strongest = self.used_sales.entry(sale.clone()).or_insert(used);
        *strongest = used.max(*strongest);
    }

    pub fn has_changed(&self, sale: &SaleName) -> bool {
        self.used_sales.get(sale) == Some(&SaleUse::Changed)
    }

    pub fn has_written_sale(&self, sale: &SaleName) -> bool {
        self.used_sales.get(sale).is_some_and(|used| used.writes_row())
    }

    pub fn has_written_stock(&self, sku: &Sku) -> bool {
        self.written_segments.contains_key(sku)
    }

    pub fn has_written_order(&self, id: OrderId) -> bool {
        self.written_orders.contains_key(&id)
    }

    pub fn new_order_id(&mut self) -> OrderId {
        loop {
            let id = OrderId::new(self.state.now, self.seed, self.random.next_u64());
            if !self.state.orders.is_loaded(&id) {
                return id;
            }
        }
    }

    pub fn write_order(
        &mut self,
        order: Order,
        event: impl FnOnce(EventOrder) -> Event,
    ) -> Arc<Order> {
        let order = Arc::new(order);
        let event = event(EventOrder::from(&*order));
        let before = self.state.orders.peek(&order.id).map(|before| &**before);
        self.writes.sale_counts.follow(before, &order);
        self.state.orders.put(order.id, order.clone());
        let written = self.written_orders.entry(order.id);
        written.or_insert_with(|| (order.clone(), event.makes_order())).0 = order.clone();
        self.writes.events.push(event);
        order
    }

    /// Whether this very request was carried out before.
    pub fn has_receipt(&self, receipt: Option<(Digest, Digest)>) -> Result<bool, Refusal> {
        let Some((key, fingerprint)) = receipt else { return Ok(false) };
        match self.state.receipts.get(&key) {
            Some(stored) if *stored != fingerprint => Err(Refusal::KeyReused),
            stored => Ok(stored.is_some()),
        }
    }

    pub fn write_receipt(&mut self, receipt: Option<(Digest, Digest)>) {
        if let Some((key, fingerprint)) = receipt {
            self.state.receipts.put(key, fingerprint);
            self.writes.receipts.push((key, fingerprint));
        }
    }
}
