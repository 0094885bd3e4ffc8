//! Who did what when, during one experiment.

use std::{fmt, sync::Arc, time::Instant};

use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;

#[derive(Serialize)]
struct Entry {
    ms: u128,
    who: String,
    what: String,
}

#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct Timeline {
    #[serde(skip)]
    began: Instant,
    entries: Arc<Mutex<Vec<Entry>>>,
}

impl Timeline {
    pub fn begin() -> Self {
        Self { began: Instant::now(), entries: Arc::default() }
    }

    pub fn note(&self, who: &str, what: impl Into<String>) {
        let mut entries = self.entries();
        let ms = self.began.elapsed().as_millis();
        entries.push(Entry { ms, who: who.into(), what: what.into() });
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.entries.lock()
    }
}

impl fmt::Display for Timeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries()
            .iter()
            .try_for_each(|Entry { ms, who, what }| writeln!(f, "{ms:>6} ms  {who:<10}  {what}"))
    }
}
