//! What the lock is taken on.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use super::{SaleName, SegmentSet, Sku};

/// Names a versioned row, or the right to sweep. Every instance sorts these the same way, which is
/// what keeps carts from deadlocking.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LockKey {
    Sale(SaleName),
    Stock(Sku, u8),
    Sweeper,
}

/// Users' text comes last, so that two never print alike.
impl fmt::Display for LockKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LockKey::Sale(sale) => write!(f, "sale:{sale}"),
            LockKey::Stock(sku, segment) => write!(f, "stock:{segment}:{sku}"),
            LockKey::Sweeper => f.write_str("sweeper"),
        }
    }
}

/// The answer to one who asks for a lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grant {
    Refused,
    Held,
    /// Held, and somebody else waits for it.
    Contended,
}

impl Grant {
    pub fn new(held: bool, others_wait: bool) -> Grant {
        match (held, others_wait) {
            (false, _) => Grant::Refused,
            (true, false) => Grant::Held,
            (true, true) => Grant::Contended,
        }
    }

    pub fn is_held(self) -> bool {
        self != Grant::Refused
    }
}

/// A lock that a command must hold before it may write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    Sale(SaleName),
    /// Any one of these segments, of which there is at least one.
    Segment(Sku, SegmentSet),
}

impl Need {
    /// The lock to ask for. Instances with different `spin`s spread over the segments.
    pub fn lock_key(&self, spin: u32) -> LockKey {
        match self {
            Need::Sale(sale) => LockKey::Sale(sale.clone()),
            Need::Segment(sku, choices) => {
                LockKey::Stock(sku.clone(), choices.pick(spin).expect("a need has a choice"))
            }
        }
    }
}

/// The locks in hand.
#[derive(Clone, Debug, Default)]
pub struct HeldLocks {
    segments: HashMap<Sku, SegmentSet>,
    sales: HashSet<SaleName>,
}

impl HeldLocks {
    pub fn new<'a>(keys: impl IntoIterator<Item = &'a LockKey>) -> HeldLocks {
        let mut held = HeldLocks::default();
        for key in keys {
            match key {
                LockKey::Stock(sku, segment) => held.add_segments(sku, SegmentSet::only(*segment)),
                LockKey::Sale(sale) => drop(held.sales.insert(sale.clone())),
                LockKey::Sweeper => {}
            }
        }
        held
    }

    pub(super) fn add_segments(&mut self, sku: &Sku, more: SegmentSet) {
        let segments = self.segments.entry(sku.clone()).or_default();
        *segments = *segments | more;
    }

    pub fn segments(&self, sku: &Sku) -> SegmentSet {
        self.segments.get(sku).copied().unwrap_or_default()
    }

    /// The lock in hand that meets `need`.
    pub fn meeting(&self, need: &Need) -> Option<LockKey> {
        match need {
            Need::Sale(sale) => self.sales.contains(sale).then(|| LockKey::Sale(sale.clone())),
            Need::Segment(sku, choices) => {
                Some(LockKey::Stock(sku.clone(), (self.segments(sku) & *choices).pick(0)?))
            }
        }
    }

    pub fn meets(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need {
            Need::Sale(sale) => self.sales.contains(sale),
            Need::Segment(sku, choices) => !(self.segments(sku) & *choices).is_empty(),
        })
    }
}
