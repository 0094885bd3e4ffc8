//! Counting refused purchases for the sales' reports.
//!
//! Refusals are most of a flash sale, and write nothing. So they are added up in memory and stored
//! once a second. A count can be too low, by what an instance had not stored when it died, but never
//! too high.

use std::{collections::HashMap, mem, sync::Arc};

use parking_lot::Mutex;

use crate::store::{Kind, Refused, RefusedCounts, Store};

/// Bounds the memory while nothing can be stored. Refusals of further kinds are then not counted.
const MAX_NAMED_SKUS: usize = 100_000;

pub struct Refusals {
    store: Arc<Store>,
    counted: Mutex<Counted>,
    /// Taken from `counted`, and not yet stored.
    unstored: tokio::sync::Mutex<Vec<(Refused, RefusedCounts)>>,
}

#[derive(Default)]
struct Counted {
    counts: HashMap<Refused, RefusedCounts>,
    named_skus: usize,
}

impl Refusals {
    pub fn new(store: &Arc<Store>) -> Refusals {
        Refusals { store: store.clone(), counted: Mutex::default(), unstored: Default::default() }
    }

    pub fn count(&self, refused: Refused, units: i64) {
        let Counted { counts, named_skus } = &mut *self.counted.lock();
        if let Some(counts) = counts.get_mut(&refused) {
            counts.orders += 1;
            counts.units += units;
        } else if *named_skus < MAX_NAMED_SKUS {
            *named_skus += refused.skus.len();
            counts.insert(refused, RefusedCounts { orders: 1, units });
        }
    }

    /// Unless Postgres fails, all that was counted before the call is stored after it.
    pub async fn store(&self) {
        let mut unstored = self.unstored.lock().await;
        if self.add(&mut unstored).await {
            let counted = mem::take(&mut *self.counted.lock());
            unstored.extend(counted.counts);
            self.add(&mut unstored).await;
        }
    }

    /// Keeps the counts only if it is certain that they were not added, and worth trying again.
    async fn add(&self, unstored: &mut Vec<(Refused, RefusedCounts)>) -> bool {
        let counts = mem::take(unstored);
        if !counts.is_empty()
            && let Err(error) = self.store.add_refusals(&counts).await
            && matches!(error.kind, Kind::Conflict | Kind::Busy | Kind::Unavailable)
        {
            *unstored = counts;
        }
        unstored.is_empty()
    }
}
