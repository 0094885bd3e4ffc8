//! The Postgres lock, standing in while the configured one is down.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use super::{Down, Owner, Timing, postgres::PostgresLock};
use crate::{
    domain::{Grant, LockKey},
    settings::Settings,
    store::Leases,
};

pub struct Fallback {
    lock: PostgresLock,
    lease: Duration,
    last_used: Mutex<Option<Instant>>,
    in_use: AtomicBool,
}

impl Fallback {
    pub fn new(settings: &Settings, leases: Leases) -> Self {
        let timing = Timing::new(settings.lock_lease);
        let lock = PostgresLock::new(leases, timing);
        Self {
            lock,
            lease: timing.lease,
            last_used: Mutex::default(),
            in_use: AtomicBool::new(false),
        }
    }

    /// The configured lock has answered, so the next use counts as a new switch.
    pub fn note_unused(&self) {
        self.in_use.store(false, Ordering::Relaxed);
    }

    pub async fn take(&self, owner: Owner, keys: &[LockKey]) -> Result<Vec<Grant>, Down> {
        if !self.in_use.swap(true, Ordering::Relaxed) {
            metrics::counter!("flashstock_lock_fallbacks_total").increment(1);
        }
        let granted = self.lock.take(owner, keys).await;
        *self.last_used.lock() = Some(Instant::now());
        granted
    }

    /// Costs a round trip only while a lease taken here may still be running.
    pub async fn release(&self, owner: Owner, keys: &[LockKey]) {
        let last_used = *self.last_used.lock();
        if last_used.is_some_and(|at| at.elapsed() < self.lease) {
            self.lock.release(owner, keys).await;
        }
    }
}
