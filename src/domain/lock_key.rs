//! What the lock is taken on.

use std::{
    collections::{HashMap, HashSet},
    fmt,
};

use super::{SaleName, Sku};

/// Names a versioned row, or the right to sweep. Every instance sorts keys the same way, which is
/// what keeps carts from deadlocking.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LockKey {
    Sale(SaleName),
    Stock(Sku, u8),
    Sweeper,
}

/// Users' text comes last, so that two keys never print alike.
impl fmt::Display for LockKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LockKey::Sale(sale) => write!(f, "sale:{sale}"),
            LockKey::Stock(sku, segment) => write!(f, "stock:{segment}:{sku}"),
            LockKey::Sweeper => f.write_str("sweeper"),
        }
    }
}

/// What a command must hold before it may write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    Key(LockKey),
    /// Any one of the segments whose bits are set.
    AnySegment(Sku, u64),
}

impl Need {
    /// The key to ask for. Instances with different `spin`s spread over the segments.
    pub fn key(&self, spin: u32) -> LockKey {
        match self {
            Need::Key(key) => key.clone(),
            Need::AnySegment(sku, choices) => {
                let skipped = spin % choices.count_ones();
                let rest = (0..skipped).fold(*choices, |rest, _| rest & (rest - 1));
                LockKey::Stock(sku.clone(), rest.trailing_zeros() as u8)
            }
        }
    }
}

/// The keys in hand.
#[derive(Clone, Debug, Default)]
pub struct Held {
    /// A bit for each segment.
    pub(super) segments: HashMap<Sku, u64>,
    sales: HashSet<SaleName>,
}

impl Held {
    pub fn new(keys: &[LockKey]) -> Held {
        let mut held = Held::default();
        for key in keys {
            match key {
                LockKey::Stock(sku, bit) => {
                    *held.segments.entry(sku.clone()).or_default() |= 1 << bit
                }
                LockKey::Sale(sale) => drop(held.sales.insert(sale.clone())),
                LockKey::Sweeper => {}
            }
        }
        held
    }

    pub(super) fn segments(&self, sku: &Sku) -> u64 {
        self.segments.get(sku).copied().unwrap_or(0)
    }

    pub fn meets(&self, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need {
            Need::AnySegment(sku, choices) => self.segments(sku) & choices != 0,
            Need::Key(LockKey::Stock(sku, segment)) => self.segments(sku) >> segment & 1 == 1,
            Need::Key(LockKey::Sale(sale)) => self.sales.contains(sale),
            Need::Key(LockKey::Sweeper) => false,
        })
    }
}
