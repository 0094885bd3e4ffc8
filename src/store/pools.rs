//! The store's connections. Readers whose costs differ have different pools, so that a slow kind
//! starves no other, and none the writer.

use std::{sync::Arc, time::Duration};

use super::{connection::Database, pool::Pool};
use crate::{domain::Time, settings::Settings};

/// Lets a proxy or a log of parameters tell the cache's queries from the rest.
pub(super) const FILL: &str = "flashstock:fill";

/// An audit reads every order.
const AUDIT_TIMEOUT: Duration = Duration::from_secs(600);

pub struct Store {
    pub(super) database: Database,
    /// Reads that need no key, which cost as much as their answer.
    pub(super) public: Pool,
    /// Reads behind an API key that cost as much as their answer.
    pub(super) keyed: Pool,
    /// Reads whose cost grows with what is stored.
    pub(super) scans: Pool,
    pub(super) audits: Pool,
    /// What an instance does by itself, webhooks included.
    pub(super) jobs: Pool,
    /// Orders wait for these.
    pub(super) leases: Arc<Pool>,
}

impl Store {
    /// Connects only when first used.
    pub fn new(database: &Database, settings: &Settings) -> Store {
        let timeout = database.timeout;
        Store {
            public: Pool::new("public", database, settings.read_connections, timeout),
            keyed: Pool::new("keyed", database, settings.read_connections, timeout),
            scans: Pool::new("scans", database, 2, timeout),
            audits: Pool::new("audit", database, 1, AUDIT_TIMEOUT),
            jobs: Pool::new("jobs", database, 3, timeout),
            leases: Pool::for_leases(database),
            database: database.clone(),
        }
    }

    /// The books' time, without asking Postgres.
    pub fn now(&self) -> Time {
        self.database.clock.now()
    }

    pub fn is_up(&self) -> bool {
        self.database.is_up()
    }

    pub(super) fn pools(&self) -> [&Pool; 6] {
        [&self.public, &self.keyed, &self.scans, &self.audits, &self.jobs, &self.leases]
    }

    pub async fn close(&self) {
        for pool in self.pools() {
            pool.close().await;
        }
    }
}
