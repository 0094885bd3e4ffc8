//! Whether Postgres is there and takes writes. An outage is logged here, once, and not by the requests that it fails.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use super::{
    Error, Store, clock,
    connection::{Dedicated, read_only_server},
    routines,
};
use crate::domain::Time;

pub struct Watch {
    store: Arc<Store>,
    connection: Dedicated,
}

impl Watch {
    /// The clock may have stepped back while no instance ran, so it starts from what is stored.
    pub async fn start(store: Arc<Store>) -> Result<Watch, Error> {
        let mut connection = Dedicated::new(&store.database, Duration::ZERO);
        let (ahead,) = connection.fetch(clock::SQL.statement("stored_ahead").once()).await?;
        if let Some(time) = ahead {
            store.database.clock.observe(Instant::now(), time);
        }
        let mut watch = Watch { store, connection };
        watch.check().await?;
        Ok(watch)
    }

    pub async fn check(&mut self) -> Result<(), Error> {
        let reused = self.connection.is_connected();
        let mut result = self.follow_clock().await;
        // One cut connection is not an outage, but it may be all that shows of a switchover.
        if result.is_err() && reused {
            self.store.database.reconnect_all();
            result = self.follow_clock().await;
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

    async fn follow_clock(&mut self) -> Result<(), Error> {
        let asked = Instant::now();
        let expected = self.connection.expected_time();
        let mut time = self.read_clock().await?;
        if self.connection.mend_clock(expected, time).await? {
            time = self.read_clock().await?;
        }
        self.store.database.clock.observe(asked, time);
        Ok(())
    }

    async fn read_clock(&mut self) -> Result<Time, Error> {
        let query = clock::SQL.statement("now").prepared();
        let (time, read_only, digest): (Time, bool, String) = self.connection.fetch(query).await?;
        if read_only {
            return Err(read_only_server().into());
        }
        if digest != routines::digest() {
            let cause = "another release has migrated the database: stop this instance";
            return Err(sqlx::Error::Configuration(cause.into()).into());
        }
        Ok(time)
    }
}
