//! Whether Postgres is there and takes writes. An outage is logged here, once, and not by the requests that it fails.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use super::{
    Error, Store,
    connection::{Dedicated, read_only_server},
};
use crate::domain::Time;

pub struct Watch {
    store: Arc<Store>,
    connection: Dedicated,
}

impl Watch {
    pub fn new(store: Arc<Store>) -> Watch {
        Watch { connection: Dedicated::new(&store.database, Duration::ZERO), store }
    }

    pub async fn check(&mut self) -> Result<(), Error> {
        let reused = self.connection.is_connected();
        let mut result = self.read_clock().await;
        // One cut connection is not an outage, but it may be all that shows of a switchover.
        if result.is_err() && reused {
            self.store.database.reconnect_all();
            result = self.read_clock().await;
        }
        let was_up = self.store.database.up.swap(result.is_ok(), Ordering::Relaxed);
        match &result {
            Err(error) if was_up => tracing::error!(%error, "Postgres is unreachable"),
            Ok(()) if !was_up => tracing::info!("Postgres is back"),
            _ => {}
        }
        metrics::gauge!("flashstock_database_up").set(u8::from(result.is_ok()));
        self.store.pools().iter().for_each(|pool| pool.report());
        result
    }

    async fn read_clock(&mut self) -> Result<(), Error> {
        let asked = Instant::now();
        let query =
            sqlx::query_as("SELECT now(), current_setting('transaction_read_only')::boolean");
        let (time, read_only): (Time, bool) = self.connection.fetch(query).await?;
        if read_only {
            return Err(read_only_server().into());
        }
        self.store.clock.observe(asked, time);
        Ok(())
    }
}
