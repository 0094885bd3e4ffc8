//! What goes into `decide` and what comes out.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use super::{
    Buyer, Digest, Event, Need, Order, OrderId, Outdated, Product, Reason, Refusal, Reply, Sale,
    SaleName, Segment, Sku, Time,
};

/// Every row that a batch's commands touch, as of one moment.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub now: Time,
    /// How long after its load a commit may still land.
    pub lease_micros: i64,
    /// The randomness in new orders' ids.
    pub seed: u64,
    pub products: HashMap<Sku, Product>,
    pub sales: HashMap<SaleName, Sale>,
    pub orders: HashMap<OrderId, Arc<Order>>,
    /// The keys of returns and adjustments, each with its request's fingerprint.
    pub receipts: HashMap<Digest, Digest>,
    /// Held and confirmed units, less returns. Present wherever a limit could apply.
    pub totals: HashMap<(SaleName, Buyer), i64>,
}

pub struct Plan {
    /// One for each command, in order.
    pub verdicts: Vec<Verdict>,
    pub writes: Writes,
    pub hints: Vec<(Sku, Hint)>,
}

#[derive(Debug)]
pub enum Verdict {
    /// A refusal can write too: touching an overdue hold expires it.
    Answer {
        answer: Result<Reply, Refusal>,
        wrote: bool,
    },
    Needs(Vec<Need>),
}

/// What the next purchase of a SKU is likely to need.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    /// A bit for each segment with stock; none if a purchase would be refused.
    pub segments: u64,
    pub limited_by: Option<SaleName>,
}

impl Default for Hint {
    fn default() -> Hint {
        Hint { segments: 1, limited_by: None }
    }
}

/// Rows carry the version that was loaded, and are sorted, so that commits lock them in one order.
#[derive(Default)]
pub struct Writes {
    pub sales: Vec<(SaleName, Sale, SaleUse)>,
    /// SKUs whose sale, supply or number of segments changed.
    pub products: Vec<(Sku, Product)>,
    pub segments: Vec<(Sku, u8, Segment)>,
    pub new_orders: Vec<Arc<Order>>,
    pub changed_orders: Vec<Arc<Order>>,
    pub ledger: Vec<LedgerEntry>,
    pub receipts: Vec<(Digest, Digest)>,
    pub events: Vec<Event>,
    /// Sales whose product page these writes outdate.
    pub pages: BTreeSet<SaleName>,
}

impl Writes {
    /// Every change has an event.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn outdated(&self) -> Outdated {
        let mut skus = Vec::from_iter(self.segments.iter().map(|(sku, ..)| sku.clone()));
        skus.dedup();
        let changed = self.sales.iter().filter(|(.., used)| *used == SaleUse::Changed);
        let rules = changed.map(|(sale, ..)| sale.clone()).collect();
        Outdated { skus, rules, pages: self.pages.iter().cloned().collect() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SaleUse {
    /// A purchase rests on its rules, so its version must not have moved.
    Read,
    /// A purchase rests on its buyers' totals too, so its version moves.
    Counted,
    Changed,
}

#[derive(Clone, Debug, sqlx::Type)]
#[sqlx(type_name = "adjustment_row")]
pub struct LedgerEntry {
    pub sku: Sku,
    pub delta: i64,
    pub reason: Option<Reason>,
}
