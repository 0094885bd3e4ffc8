//! What every backend shares: who asks, and for how long.

use std::{fmt, time::Duration};

use uuid::Uuid;

use crate::domain::LockKey;

/// A random token. One owner makes one call at a time for a given key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(pub(super) Uuid);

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

#[derive(Clone, Copy)]
pub struct Timing {
    pub lease: Duration,
    /// The watchdog's period, which lets one renewal fail.
    pub renewal: Duration,
    /// How long a refused owner keeps its place among the waiters. It must outlast a commit on
    /// other keys.
    pub place: Duration,
}

impl Timing {
    pub fn new(lease: Duration) -> Self {
        Self { lease, renewal: lease / 3, place: (lease / 20).max(Duration::from_millis(1)) }
    }
}

/// The keys whose flag is set.
pub fn chosen(keys: &[LockKey], flags: impl IntoIterator<Item = bool>) -> Vec<LockKey> {
    keys.iter().zip(flags).filter(|(_, flag)| *flag).map(|(key, _)| key.clone()).collect()
}
