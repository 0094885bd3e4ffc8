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
mod watchdog;
#[cfg(feature = "zookeeper")]
mod zookeeper;

use std::{fmt, sync::Arc, time::Duration};

use uuid::Uuid;

use self::{backend::Backend, fallback::Fallback};
use crate::{
    breaker::Down,
    domain::LockKey,
    redis_link::RedisLink,
    settings::{LockKind, Settings},
    store::Leases,
};

/// A random token. One owner makes one call at a time for a given key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(Uuid);

impl Owner {
    #[expect(clippy::new_without_default, reason = "no owner is the default one")]
    pub fn new() -> Self {
        Self(Uuid::new_v4())
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.simple().fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LockStatus {
    pub configured: LockKind,
    pub active: LockKind,
}

#[derive(Clone, Copy)]
struct Terms {
    lease: Duration,
    /// The watchdog's period, which lets one renewal fail.
    renewal: Duration,
    /// How long a refused owner keeps its place in line. It must outlast a commit on other keys.
    place: Duration,
}

impl Terms {
    fn new(lease: Duration) -> Self {
        Self { lease, renewal: lease / 3, place: (lease / 20).max(Duration::from_millis(1)) }
    }
}

#[derive(Clone)]
pub struct Lock(Arc<Inner>);

struct Inner {
    kind: LockKind,
    terms: Terms,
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
        let terms = Terms::new(settings.lock_lease);
        Self(Arc::new(Inner { kind: settings.lock, terms, backend, fallback }))
    }

    /// Takes or renews what it can of `keys`, which must be distinct, and returns those in order.
    /// It never waits for a holder. For the rest, `owner` stands in line while it keeps asking.
    pub async fn acquire(&self, owner: Owner, keys: &[LockKey]) -> Vec<LockKey> {
        if keys.is_empty() {
            return Vec::new();
        }
        let held = match (self.0.backend.take(owner, keys).await, &self.0.fallback) {
            (Err(Down), Some(fallback)) => fallback.take(owner, keys).await,
            (held, fallback) => {
                fallback.iter().for_each(Fallback::stand_down);
                held
            }
        };
        chosen(keys, held.unwrap_or_default())
    }

    /// Gives up `owner`'s hold on `keys`, or its place in line for them. Safe to repeat.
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
        watchdog::renewing(self.0.terms.renewal, || self.acquire(owner, keys), work).await
    }

    pub fn status(&self) -> LockStatus {
        let Inner { kind, backend, fallback, .. } = &*self.0;
        let stood_in = fallback.is_some() && !backend.is_up();
        LockStatus { configured: *kind, active: if stood_in { LockKind::Postgres } else { *kind } }
    }
}

fn chosen(keys: &[LockKey], flags: impl IntoIterator<Item = bool>) -> Vec<LockKey> {
    keys.iter().zip(flags).filter(|(_, flag)| *flag).map(|(key, _)| key.clone()).collect()
}
