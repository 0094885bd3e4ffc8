//! The store's connections. Each kind of reader has a pool of its own, so that none can starve
//! another, or the writer.

use std::{sync::Arc, time::Duration};

use super::{clock::Clock, connection::Database, pool::Pool};
use crate::{domain::Time, settings::Settings};

/// Lets a proxy or a log of parameters tell the cache's queries from the rest.
pub(super) const FILL: &str = "flashstock:fill";

/// An audit reads every order, and a report every order of its sale.
const LONG_TIMEOUT: Duration = Duration::from_secs(600);

pub struct Store {
    pub(super) database: Database,
    /// The cache's fills.
    pub(super) public: Pool,
    /// Reads behind an API key that cost as much as their answer.
    pub(super) private: Pool,
    /// Reads whose cost grows with what is stored.
    pub(super) scans: Pool,
    /// The public reads that walk a waitlist.
    pub(super) waitlists: Pool,
    pub(super) audits: Pool,
    pub(super) reports: Pool,
    pub(super) webhooks: Pool,
    pub(super) jobs: Pool,
    pub(super) leases: Arc<Pool>,
    pub(super) clock: Clock,
}

impl Store {
    /// Connects only when first used.
    pub fn new(database: &Database, settings: &Settings) -> Store {
        let timeout = database.timeout;
        Store {
            public: Pool::new("public", database, settings.read_connections, timeout),
            private: Pool::new("keyed", database, settings.read_connections, timeout),
            scans: Pool::new("scans", database, 2, timeout),
            waitlists: Pool::new("waitlists", database, 2, timeout),
            audits: Pool::new("audit", database, 1, LONG_TIMEOUT),
            reports: Pool::new("reports", database, 1, LONG_TIMEOUT),
            webhooks: Pool::new("webhooks", database, 2, timeout),
            jobs: Pool::new("jobs", database, 2, timeout),
            leases: Pool::for_leases(database),
            database: database.clone(),
            clock: Clock::new(),
        }
    }

    /// Postgres's time, without asking it.
    pub fn now(&self) -> Time {
        self.clock.now()
    }

    pub fn is_up(&self) -> bool {
        self.database.is_up()
    }

    pub(super) fn pools(&self) -> [&Pool; 9] {
        [
            &self.public,
            &self.private,
            &self.scans,
            &self.waitlists,
            &self.audits,
            &self.reports,
            &self.webhooks,
            &self.jobs,
            &self.leases,
        ]
    }

    pub async fn close(&self) {
        for pool in self.pools() {
            pool.close().await;
        }
    }
}
