//! A bounded pool on which no wait is endless.

use std::time::Duration;

use sqlx::{Connection, PgPool, Postgres, pool::PoolConnection, postgres::PgPoolOptions};

use super::{
    Database, Error, Kind,
    connection::{Query, Row, configure, within},
};

/// A connection that was in use a moment ago is trusted without a round trip.
const PING_AFTER: Duration = Duration::from_secs(1);
/// Enough to find that Postgres is back, and no more.
const WAIT_IN_OUTAGE: Duration = Duration::from_millis(250);

pub(super) struct Pool {
    name: &'static str,
    inner: PgPool,
    database: Database,
    timeout: Duration,
}

impl Pool {
    pub fn new(name: &'static str, database: &Database, size: u32, timeout: Duration) -> Pool {
        let inner = PgPoolOptions::new()
            .max_connections(size)
            .acquire_timeout(timeout)
            .test_before_acquire(false)
            .after_connect(move |connection, _| Box::pin(configure(connection, timeout, timeout)))
            .before_acquire(|connection, past| {
                Box::pin(async move {
                    if past.idle_for > PING_AFTER {
                        connection.ping().await?;
                    }
                    Ok(true)
                })
            })
            .connect_lazy_with(database.options.clone());
        Pool { name, inner, database: database.clone(), timeout }
    }

    pub async fn all<T: Row>(&self, query: Query<'_, T>) -> Result<Vec<T>, Error> {
        self.unlogged(query).await.inspect_err(|error| {
            if error.kind == Kind::Rejected {
                tracing::error!(%error, pool = self.name, "Postgres rejected a statement");
            }
        })
    }

    /// For a caller that retries at once, and logs its own outage.
    pub async fn unlogged<T: Row>(&self, query: Query<'_, T>) -> Result<Vec<T>, Error> {
        let wait = if self.database.is_up() { self.timeout } else { WAIT_IN_OUTAGE };
        let connection = within(wait, self.inner.acquire()).await.map_err(Error::unsent)?;
        let mut loan = Loan { connection, patience: self.timeout };
        let rows = within(self.timeout, query.fetch_all(&mut *loan.connection)).await;
        if rows.as_ref().is_err_and(|error| error.kind == Kind::Unanswered) {
            loan.patience = Duration::ZERO;
        }
        rows
    }

    pub async fn optional<T: Row>(&self, query: Query<'_, T>) -> Result<Option<T>, Error> {
        Ok(self.all(query).await?.pop())
    }

    pub async fn one<T: Row>(&self, query: Query<'_, T>) -> Result<T, Error> {
        Ok(self.optional(query).await?.ok_or(sqlx::Error::RowNotFound)?)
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
/// silent it would keep its place for ever, so it is closed when the patience runs out.
struct Loan {
    connection: PoolConnection<Postgres>,
    patience: Duration,
}

impl Drop for Loan {
    fn drop(&mut self) {
        let (returning, patience) = (self.connection.return_to_pool(), self.patience);
        tokio::spawn(async move { tokio::time::timeout(patience, returning).await });
    }
}
