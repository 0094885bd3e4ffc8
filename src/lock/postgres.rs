//! The lock as lease rows in Postgres.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Down, Owner, Timing};
use crate::{
    domain::{Grant, LockKey},
    store::{Error, Leases},
};

pub struct PostgresLock {
    leases: Leases,
    timing: Timing,
    failing: AtomicBool,
}

impl PostgresLock {
    pub fn new(leases: Leases, timing: Timing) -> Self {
        Self { leases, timing, failing: AtomicBool::new(false) }
    }

    pub async fn take(&self, owner: Owner, keys: &[LockKey]) -> Result<Vec<Grant>, Down> {
        self.note(self.leases.take(owner.0, keys, self.timing.lease, self.timing.place).await)
    }

    pub async fn release(&self, owner: Owner, keys: &[LockKey]) {
        _ = self.note(self.leases.release(owner.0, keys).await);
    }

    /// Every call is tried, since there is nothing further to fall back to. An outage is logged once.
    fn note<T>(&self, answer: Result<T, Error>) -> Result<T, Down> {
        match (&answer, self.failing.swap(answer.is_err(), Relaxed)) {
            (Err(cause), false) => tracing::warn!(%cause, "the Postgres lock is unavailable"),
            (Ok(_), true) => tracing::info!("the Postgres lock is back"),
            _ => {}
        }
        answer.map_err(|_| Down)
    }
}
