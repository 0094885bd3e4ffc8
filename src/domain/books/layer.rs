//! Some rows of every table.

use std::{collections::BTreeMap, sync::Arc};

use crate::domain::{
    Allocation, AllocationName, Buyer, Digest, Entry, EntryId, Order, OrderId, Product, Sale,
    SaleName, Sku,
};

/// Each row hides the same row in the layers beneath. Only `totals` add up.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub products: BTreeMap<Sku, Product>,
    pub sales: BTreeMap<SaleName, Sale>,
    pub allocations: BTreeMap<AllocationName, Allocation>,
    pub orders: BTreeMap<OrderId, Arc<Order>>,
    pub order_keys: BTreeMap<Digest, OrderId>,
    /// The idempotency keys of all but purchases, each with its request's fingerprint.
    pub receipts: BTreeMap<Digest, Digest>,
    /// What counts against a buyer's limit: held and confirmed units, less returns.
    pub totals: BTreeMap<(SaleName, Buyer), i64>,
    pub entries: BTreeMap<EntryId, Arc<Entry>>,
    /// A buyer's live entry. It stays here if the batch ends it.
    pub live_entries: BTreeMap<(SaleName, Buyer), EntryId>,
}

impl Layer {
    pub fn add(&mut self, newer: Layer) {
        self.products.extend(newer.products);
        self.sales.extend(newer.sales);
        self.allocations.extend(newer.allocations);
        self.orders.extend(newer.orders);
        self.order_keys.extend(newer.order_keys);
        self.receipts.extend(newer.receipts);
        self.entries.extend(newer.entries);
        self.live_entries.extend(newer.live_entries);
        for (total, units) in newer.totals {
            *self.totals.entry(total).or_default() += units;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.products.is_empty()
            && self.sales.is_empty()
            && self.allocations.is_empty()
            && self.orders.is_empty()
            && self.receipts.is_empty()
    }
}
