//! The lock that makes instances take turns on a row.
//!
//! It keeps them from wasting each other's commits. It is not what keeps the books right: Postgres
//! fences every commit, so two holders at once cost a retry and nothing more. That is why an
//! instance may switch to the Postgres lock, and back, without asking the others.

mod backend;
mod fallback;
mod node;
mod postgres;
mod redis;
mod redlock;
mod shared;
mod watchdog;
#[cfg(feature = "zookeeper")]
mod zookeeper;

use std::sync::Arc;

pub use self::shared::Owner;
use self::{
    backend::Backend,
    fallback::Fallback,
    shared::{Timing, chosen},
};
use crate::{
    domain::{Grant, LockKey},
    reconnect::Down,
    redis_link::RedisLink,
    settings::{LockKind, Settings},
    store::Leases,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LockStatus {
    pub configured: LockKind,
    pub active: LockKind,
}

#[derive(Clone)]
pub struct Lock(Arc<Inner>);

struct Inner {
    kind: LockKind,
    timing: Timing,
    backend: Backend,
    fallback: Option<Fallback>,
}

impl Lock {
    /// Fails only on bad settings. `redis` is the cache's link, shared unless `lock_urls` is set.
    pub async fn open(
        settings: &Settings,
        prefix: &str,
        redis: Option<RedisLink>,
        leases: Leases,
    ) -> anyhow::Result<Self> {
        let backend = Backend::open(settings, prefix, redis, Some(leases.clone())).await?;
        let needs_fallback = settings.lock != LockKind::Postgres;
        Ok(Self::new(settings, backend, needs_fallback.then(|| Fallback::new(settings, leases))))
    }

    /// The configured backend with nothing behind it: while it is down, nothing can be held.
    pub async fn open_alone(settings: &Settings, prefix: &str) -> anyhow::Result<Self> {
        Ok(Self::new(settings, Backend::open(settings, prefix, None, None).await?, None))
    }

    fn new(settings: &Settings, backend: Backend, fallback: Option<Fallback>) -> Self {
        let timing = Timing::new(settings.lock_lease);
        Self(Arc::new(Inner { kind: settings.lock, timing, backend, fallback }))
    }

    /// Like `take`, but returns the keys that are now held.
    pub async fn acquire(&self, owner: Owner, keys: &[LockKey]) -> Vec<LockKey> {
        chosen(keys, self.take(owner, keys).await.into_iter().map(Grant::is_held))
    }

    /// Takes or renews what it can of `keys`, which must be distinct. It never waits for a holder.
    /// For the rest, `owner` is a waiter while it keeps asking.
    pub async fn take(&self, owner: Owner, keys: &[LockKey]) -> Vec<Grant> {
        if keys.is_empty() {
            return Vec::new();
        }
        let granted = match (self.0.backend.take(owner, keys).await, &self.0.fallback) {
            (Err(Down), Some(fallback)) => fallback.take(owner, keys).await,
            (granted, fallback) => {
                fallback.iter().for_each(Fallback::note_unused);
                granted
            }
        };
        granted.unwrap_or_else(|Down| vec![Grant::Refused; keys.len()])
    }

    /// Gives up `owner`'s hold on `keys`, or its place among their waiters. Safe to repeat.
    pub async fn release(&self, owner: Owner, keys: &[LockKey]) {
        if keys.is_empty() {
            return;
        }
        if let Some(fallback) = &self.0.fallback {
            fallback.release(owner, keys).await;
        }
        self.0.backend.release(owner, keys).await;
    }

    /// Renews `keys` until `work` ends. The work goes on even if they are lost.
    pub async fn keep_while<T>(
        &self,
        owner: Owner,
        keys: &[LockKey],
        work: impl Future<Output = T>,
    ) -> T {
        watchdog::renewing(self.0.timing.renewal, || self.acquire(owner, keys), work).await
    }

    pub fn status(&self) -> LockStatus {
        let Inner { kind, backend, fallback, .. } = &*self.0;
        let fell_back = fallback.is_some() && !backend.is_up();
        LockStatus { configured: *kind, active: if fell_back { LockKind::Postgres } else { *kind } }
    }
}
