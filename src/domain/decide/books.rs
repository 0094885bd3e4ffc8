//! The working copy of a snapshot: what is held, what has changed, and the moves that rules share.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use rand::{RngCore, SeedableRng, rngs::StdRng};
use serde_json::Value;

use super::Stop;
use crate::domain::{
    Counts, Digest, Event, EventKind, Held, Hint, LockKey, Need, Order, OrderId, Plan, Product,
    Refusal, Rules, SaleName, SaleUse, Sku, Snapshot, Verdict, Writes,
};

pub(super) struct Books {
    pub state: Snapshot,
    pub writes: Writes,
    pub by_key: HashMap<Digest, OrderId>,
    pub held: Held,
    written_segments: BTreeMap<Sku, u64>,
    pub written_products: BTreeSet<Sku>,
    used_sales: BTreeMap<SaleName, SaleUse>,
    /// Whether each written order is new.
    written_orders: BTreeMap<OrderId, bool>,
    random: StdRng,
}

impl Books {
    pub fn open(state: Snapshot, held: Held) -> Books {
        Books {
            by_key: state.orders.values().filter_map(|o| Some((o.key?, o.id))).collect(),
            random: StdRng::seed_from_u64(state.seed),
            state,
            writes: Writes::default(),
            held,
            written_segments: BTreeMap::new(),
            written_products: BTreeSet::new(),
            used_sales: BTreeMap::new(),
            written_orders: BTreeMap::new(),
        }
    }

    pub fn close(self, verdicts: Vec<Verdict>) -> Plan {
        let hints =
            self.state.products.iter().map(|(sku, p)| (sku.clone(), self.hint(p))).collect();
        let Books { state, mut writes, .. } = self;
        for (name, used) in self.used_sales {
            let sale = state.sales[&name];
            writes.sales.push((name, sale, used));
        }
        for sku in self.written_products {
            let product = state.products[&sku].clone();
            writes.products.push((sku, product));
        }
        for (sku, bits) in self.written_segments {
            let product = &state.products[&sku];
            let written = (0..).zip(&product.rows).filter(|(segment, _)| bits >> segment & 1 == 1);
            writes.segments.extend(written.map(|(segment, row)| (sku.clone(), segment, *row)));
            writes.pages.extend(product.sale.clone());
        }
        for (id, new) in self.written_orders {
            let list = if new { &mut writes.new_orders } else { &mut writes.changed_orders };
            list.push(state.orders[&id].clone());
        }
        Plan { verdicts, writes, hints }
    }

    fn hint(&self, product: &Product) -> Hint {
        let rules = self.rules(&product.sale);
        let segments = if rules.closed(self.state.now).is_some() { 0 } else { product.having(1) };
        let limited = segments != 0 && rules.per_buyer_limit.is_some();
        Hint { segments, limited_by: product.sale.clone().filter(|_| limited) }
    }

    pub fn product(&self, sku: &Sku) -> Result<&Product, Refusal> {
        self.state.products.get(sku).ok_or_else(|| Refusal::UnknownSku(sku.clone()))
    }

    pub fn product_mut(&mut self, sku: &Sku) -> &mut Product {
        self.state.products.get_mut(sku).expect("a SKU is looked up before it is written")
    }

    pub fn rules(&self, sale: &Option<SaleName>) -> Rules {
        sale.as_ref().map(|sale| self.state.sales[sale].rules).unwrap_or_default()
    }

    /// Stops the command unless all of `needs` are held.
    pub fn require(&self, needs: Vec<Need>) -> Result<(), Stop> {
        if self.held.meets(&needs) { Ok(()) } else { Err(Stop::Needs(needs)) }
    }

    pub fn every_segment(&self, sku: &Sku) -> Result<impl Iterator<Item = Need> + use<>, Refusal> {
        let (segments, sku) = (self.product(sku)?.segments, sku.clone());
        Ok((0..segments).map(move |segment| Need::Key(LockKey::Stock(sku.clone(), segment))))
    }

    pub fn write_segments(&mut self, sku: &Sku, bits: u64) {
        *self.written_segments.entry(sku.clone()).or_default() |= bits;
    }

    /// Adds `change` to a SKU whose every segment is held. All their versions move, which is also
    /// what fences a change to the SKU's own row or to one of its orders.
    pub fn shift(&mut self, sku: &Sku, change: Counts) {
        let product = self.product_mut(sku);
        product.spread(product.counts() + change);
        let all = product.all();
        self.write_segments(sku, all);
    }

    pub fn use_sale(&mut self, sale: &SaleName, used: SaleUse) {
        let strongest = self.used_sales.entry(sale.clone()).or_insert(used);
        *strongest = used.max(*strongest);
    }

    pub fn new_order_id(&mut self) -> OrderId {
        loop {
            let id = OrderId::new(self.state.now, self.state.seed, self.random.next_u64());
            if !self.state.orders.contains_key(&id) {
                return id;
            }
        }
    }

    pub fn write_order(
        &mut self,
        order: Order,
        kind: EventKind,
        details: Option<Value>,
    ) -> Arc<Order> {
        let order = Arc::new(order);
        let new = self.state.orders.insert(order.id, order.clone()).is_none();
        self.written_orders.entry(order.id).or_insert(new);
        self.writes.events.push(Event { kind, order: Some(order.id), details });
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
        self.state.receipts.extend(receipt);
        self.writes.receipts.extend(receipt);
    }
}
