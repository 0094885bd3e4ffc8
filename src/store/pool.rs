//! A bounded pool on which no wait is endless.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use sqlx::{Connection, PgPool, Postgres, pool::PoolConnection, postgres::PgPoolOptions};

use super::{
    Database, Error, Kind,
    connection::within,
    statement::{Decoded, Query},
};
use crate::read_timeouts::ReadTimeouts;

/// A connection that was in use a moment ago is trusted without a round trip.
const PING_AFTER: Duration = Duration::from_secs(1);
/// Enough to find that Postgres is back, and no more.
const WAIT_IN_OUTAGE: Duration = Duration::from_millis(250);

pub(super) struct Pool {
    name: &'static str,
    inner: PgPool,
    database: Database,
    timeout: Duration,
    timeouts: ReadTimeouts,
}

impl Database {
    /// It connects only when first used. `timeout` is a statement's, and zero is none.
    pub fn pool(&self, size: u32, timeout: Duration) -> PgPool {
        let when_new = self.clone();
        let when_reused = self.clone();
        PgPoolOptions::new()
            .max_connections(size)
            .acquire_timeout(self.timeout)
            .test_before_acquire(false)
            .after_connect(move |connection, _| {
                let database = when_new.clone();
                Box::pin(async move { database.configure(connection, timeout, timeout).await })
            })
            .before_acquire(move |connection, past| {
                let is_trusted = when_reused.trusts_connection_of(past.age);
                Box::pin(async move {
                    if is_trusted && past.idle_for > PING_AFTER {
                        connection.ping().await?;
                    }
                    Ok(is_trusted)
                })
            })
            .connect_lazy_with(self.options.clone())
    }
}

impl Pool {
    /// `timeout` is a statement's. The wait for a connection is the database's timeout in every pool.
    pub fn new(name: &'static str, database: &Database, size: u32, timeout: Duration) -> Pool {
        let inner = database.pool(size, timeout);
        Pool { name, inner, database: database.clone(), timeout, timeouts: ReadTimeouts::new(name) }
    }

    pub fn for_leases(database: &Database) -> Arc<Pool> {
        Arc::new(Pool::new("leases", database, 2, database.timeout))
    }

    pub async fn all<T: Decoded>(&self, query: Query<'_, T>) -> Result<Vec<T>, Error> {
        let started = Instant::now();
        self.unlogged(query).await.inspect_err(|error| {
            if error.kind == Kind::Rejected {
                tracing::error!(%error, pool = self.name, "Postgres rejected a statement");
            } else if started.elapsed() >= self.database.timeout && self.database.is_up() {
                self.timeouts.record();
            }
        })
    }

    /// For a caller that retries at once, and logs its own outage.
    pub async fn unlogged<T: Decoded>(&self, query: Query<'_, T>) -> Result<Vec<T>, Error> {
        let wait = if self.database.is_up() { self.database.timeout } else { WAIT_IN_OUTAGE };
        let connection = within(wait, self.inner.acquire()).await.map_err(Error::unsent)?;
        let mut borrowed = Borrowed { connection, ping_timeout: self.timeout };
        let rows = within(self.timeout, query.fetch_all(&mut *borrowed.connection)).await;
        if rows.as_ref().is_err_and(|error| error.kind == Kind::Unanswered) {
            borrowed.ping_timeout = Duration::ZERO;
        }
        rows
    }

    pub async fn optional<T: Decoded>(&self, query: Query<'_, T>) -> Result<Option<T>, Error> {
        Ok(self.all(query).await?.pop())
    }

    pub async fn one<T: Decoded>(&self, query: Query<'_, T>) -> Result<T, Error> {
        Ok(self.optional(query).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    /// For a statement that gives one column.
    pub async fn column<T>(&self, query: Query<'_, (T,)>) -> Result<impl Iterator<Item = T>, Error>
    where
        (T,): Decoded,
    {
        Ok(self.all(query).await?.into_iter().map(|(value,)| value))
    }

    pub async fn close(&self) {
        self.inner.close().await;
    }

    pub fn report(&self) {
        let idle = self.inner.num_idle() as u32;
        for (state, count) in [("idle", idle), ("busy", self.inner.size().saturating_sub(idle))] {
            metrics::gauge!("flashstock_pool_connections", "pool" => self.name, "state" => state)
                .set(count);
        }
    }
}

/// sqlx pings a connection on its way back to the pool, with no timeout. On a link that has gone
/// silent it would keep its place for ever, so it is closed if that takes too long.
struct Borrowed {
    connection: PoolConnection<Postgres>,
    ping_timeout: Duration,
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        let returning = self.connection.return_to_pool();
        let limit = self.ping_timeout;
        tokio::spawn(async move { tokio::time::timeout(limit, returning).await });
    }
}
