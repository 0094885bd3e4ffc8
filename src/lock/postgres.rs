//! The lock as lease rows in Postgres.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use super::{Down, Owner, Terms};
use crate::{domain::Key, store::leases::Leases};

pub struct PostgresLock {
    leases: Leases,
    terms: Terms,
    timeout: Duration,
    failing: AtomicBool,
}

impl PostgresLock {
    pub fn new(leases: Leases, terms: Terms, timeout: Duration) -> Self {
        Self { leases, terms, timeout, failing: AtomicBool::new(false) }
    }

    pub async fn take(&self, owner: Owner, keys: &[Key]) -> Result<Vec<bool>, Down> {
        self.bounded(self.leases.take(owner.0, keys, self.terms.lease, self.terms.place)).await
    }

    pub async fn release(&self, owner: Owner, keys: &[Key]) {
        _ = self.bounded(self.leases.release(owner.0, keys)).await;
    }

    /// No breaker: there is nothing further to fall back to. An outage is still logged only once.
    async fn bounded<T>(&self, call: impl Future<Output = sqlx::Result<T>>) -> Result<T, Down> {
        let answer = match tokio::time::timeout(self.timeout, call).await {
            Ok(answer) => answer.map_err(|error| error.to_string()),
            Err(_) => Err(format!("no answer within {:?}", self.timeout)),
        };
        match (&answer, self.failing.swap(answer.is_err(), Relaxed)) {
            (Err(cause), false) => tracing::warn!(%cause, "the Postgres lock is unavailable"),
            (Ok(_), true) => tracing::info!("the Postgres lock is back"),
            _ => {}
        }
        answer.map_err(|_| Down)
    }
}
