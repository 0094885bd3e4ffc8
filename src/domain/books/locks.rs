//! What the lock is taken on.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use crate::domain::{AllocationName, SaleName, SegmentSet, Sku, WebhookName};

/// Names a versioned row, or the right to do a job. Every instance sorts these the same way, which is
/// what keeps carts from deadlocking.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LockKey {
    Sale(SaleName),
    Allocation(AllocationName),
    Stock(Sku, u8),
    Sweeper,
    /// The right to cancel the holds of cancelled sales.
    Canceller,
    Webhook(WebhookName),
}

/// Users' text comes last, so that two never print alike.
impl fmt::Display for LockKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LockKey::Sale(sale) => write!(f, "sale:{sale}"),
            LockKey::Allocation(name) => write!(f, "allocation:{name}"),
            LockKey::Stock(sku, segment) => write!(f, "stock:{segment}:{sku}"),
            LockKey::Sweeper => f.write_str("sweeper"),
            LockKey::Canceller => f.write_str("canceller"),
            LockKey::Webhook(name) => write!(f, "webhook:{name}"),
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
    /// The lock of a row that has no segments.
    Whole(LockKey),
    /// Any one of these segments, of which there is at least one.
    Segment(Sku, SegmentSet),
}

impl Need {
    pub(crate) fn sale(sale: &SaleName) -> Need {
        Need::Whole(LockKey::Sale(sale.clone()))
    }

    pub(crate) fn allocation(name: &AllocationName) -> Need {
        Need::Whole(LockKey::Allocation(name.clone()))
    }

    pub(crate) fn each_segment(sku: &Sku, segments: SegmentSet) -> impl Iterator<Item = Need> {
        segments.iter().map(|segment| Need::Segment(sku.clone(), SegmentSet::only(segment)))
    }

    /// The lock to ask for. Instances with different `spin`s spread over the segments.
    pub fn lock_key(&self, spin: u32) -> LockKey {
        match self {
            Need::Whole(key) => key.clone(),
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
    wholes: HashSet<LockKey>,
}

impl HeldLocks {
    pub fn new<'a>(keys: impl IntoIterator<Item = &'a LockKey>) -> HeldLocks {
        let mut held = HeldLocks::default();
        for key in keys {
            match key {
                LockKey::Stock(sku, segment) => {
                    let segments = held.segments.entry(sku.clone()).or_default();
                    *segments = *segments | SegmentSet::only(*segment);
                }
                whole => drop(held.wholes.insert(whole.clone())),
            }
        }
        held
    }

    pub fn segments(&self, sku: &Sku) -> SegmentSet {
        self.segments.get(sku).copied().unwrap_or_default()
    }

    /// The lock in hand that meets `need`.
    pub fn meeting(&self, need: &Need) -> Option<LockKey> {
        match need {
            Need::Whole(key) => self.wholes.get(key).cloned(),
            Need::Segment(sku, choices) => {
                Some(LockKey::Stock(sku.clone(), (self.segments(sku) & *choices).pick(0)?))
            }
        }
    }

    pub fn meets(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need {
            Need::Whole(key) => self.wholes.contains(key),
            Need::Segment(sku, choices) => !(self.segments(sku) & *choices).is_empty(),
        })
    }
}
