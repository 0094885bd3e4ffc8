//! Postgres, and all of the service's SQL.

mod audit;
mod catalog;
mod clock;
mod connection;
mod error;
mod events;
mod leases;
mod orders;
mod pool;
mod rows;
mod url;
mod watch;
mod writer;

use std::time::Duration;

pub use self::{
    audit::Audit,
    catalog::{Shelved, SkuFilter, Totals},
    connection::Database,
    error::{Error, Kind},
    events::StoredEvent,
    leases::Leases,
    orders::{OrderFilter, Overdue},
    watch::Watch,
    writer::Writer,
};
use self::{clock::Clock, pool::Pool};
use crate::{domain::Time, settings::Settings};

/// An audit reads every order.
const AUDIT_TIMEOUT: Duration = Duration::from_secs(600);

/// Each kind of reader has a pool of its own, so that none can starve another, or the writer.
pub struct Store {
    database: Database,
    public: Pool,
    keyed: Pool,
    audits: Pool,
    jobs: Pool,
    leases: Leases,
    clock: Clock,
}

impl Store {
    /// Connects only when first used.
    pub fn new(database: &Database, settings: &Settings) -> Store {
        let timeout = database.timeout;
        Store {
            public: Pool::new("public", database, settings.read_connections, timeout),
            keyed: Pool::new("keyed", database, settings.read_connections, timeout),
            audits: Pool::new("audit", database, 1, AUDIT_TIMEOUT),
            jobs: Pool::new("jobs", database, 2, timeout),
            leases: Leases::new(database),
            database: database.clone(),
            clock: Clock::new(),
        }
    }

    pub fn leases(&self) -> Leases {
        self.leases.clone()
    }

    /// Postgres's time, without asking it.
    pub fn now(&self) -> Time {
        self.clock.now()
    }

    pub fn is_up(&self) -> bool {
        self.database.is_up()
    }

    fn pools(&self) -> [&Pool; 5] {
        [&self.public, &self.keyed, &self.audits, &self.jobs, &self.leases.pool]
    }

    pub async fn close(&self) {
        for pool in self.pools() {
            pool.close().await;
        }
    }
}
