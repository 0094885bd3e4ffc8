//! The Postgres lock, standing in while the configured one is down.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use super::{Down, Owner, Terms, postgres::PostgresLock};
use crate::{domain::Key, settings::Settings, store::leases::Leases};

const FALLBACKS: &str = "flashstock_lock_fallbacks_total";

pub struct Fallback {
    lock: PostgresLock,
    lease: Duration,
    last_used: Mutex<Option<Instant>>,
}

impl Fallback {
    pub fn new(settings: &Settings, leases: Leases) -> Self {
        metrics::counter!(FALLBACKS).increment(0);
        let terms = Terms::new(settings.lock_lease);
        let lock = PostgresLock::new(leases, terms, settings.database_timeout);
        Self { lock, lease: terms.lease, last_used: Mutex::default() }
    }

    pub async fn take(&self, owner: Owner, keys: &[Key]) -> Result<Vec<bool>, Down> {
        metrics::counter!(FALLBACKS).increment(1);
        let held = self.lock.take(owner, keys).await;
        *self.last_used.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
        held
    }

    /// Costs a round trip only while a lease taken here may still be running.
    pub async fn release(&self, owner: Owner, keys: &[Key]) {
        let last_used = *self.last_used.lock().unwrap_or_else(PoisonError::into_inner);
        if last_used.is_some_and(|at| at.elapsed() < self.lease) {
            self.lock.release(owner, keys).await;
        }
    }
}
