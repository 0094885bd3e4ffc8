//! Reaching Postgres, and preparing it for the service.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, ensure};
use sqlx::{
    ConnectOptions, Connection, FromRow, PgConnection, Postgres,
    postgres::{PgArguments, PgConnectOptions, PgRow},
    query::QueryAs,
};
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use super::{Error, Kind, url};
use crate::settings::Settings;

pub(super) type Query<'a, T> = QueryAs<'a, Postgres, T, PgArguments>;

pub(super) trait Row: for<'r> FromRow<'r, PgRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, PgRow> + Send + Unpin> Row for T {}

#[derive(Clone)]
pub struct Database {
    pub(super) options: PgConnectOptions,
    pub(super) timeout: Duration,
    pub(super) up: Arc<AtomicBool>,
}

impl Database {
    pub fn new(settings: &Settings) -> anyhow::Result<Database> {
        Ok(Database {
            options: url::options(&settings.database_url)?,
            timeout: settings.database_timeout,
            up: Arc::new(AtomicBool::new(true)),
        })
    }

    pub fn is_up(&self) -> bool {
        self.up.load(Ordering::Relaxed)
    }

    /// Safe when several instances start at once. Returns the installation's id.
    pub async fn migrate(&self) -> anyhow::Result<Uuid> {
        let mut connection = self.reach().await?;
        let (encoding, lax): (String, Vec<String>) = sqlx::query_as(
            "SELECT current_setting('server_encoding'), ARRAY(
                 SELECT name || ' = ' || current_setting(name)
                 FROM unnest(ARRAY['fsync', 'synchronous_commit']) name
                 WHERE current_setting(name) = 'off' OR current_setting(name) = 'local'
                     AND current_setting('synchronous_standby_names') <> '')",
        )
        .fetch_one(&mut connection)
        .await?;
        ensure!(
            encoding == "UTF8" || encoding == "SQL_ASCII",
            "the database's encoding is {encoding}, which cannot hold every SKU: create it as UTF8"
        );
        for setting in lax {
            tracing::warn!(
                "Postgres has {setting}: a crash or a failover can lose orders that were answered"
            );
        }
        // Building an index waits for every running statement, so nobody may wait in one for it.
        let my_turn = "SELECT pg_try_advisory_lock(hashtext('flashstock:migrate'))";
        while !sqlx::query_scalar::<_, bool>(my_turn).fetch_one(&mut connection).await? {
            sleep(Duration::from_millis(50)).await;
        }
        sqlx::migrate!().run(&mut connection).await.context("cannot migrate the database")?;
        let id =
            sqlx::query_scalar("SELECT id FROM installation").fetch_one(&mut connection).await?;
        _ = connection.close().await;
        Ok(id)
    }

    /// Fails at once and with the cause, where a pool would retry until its timeout.
    pub async fn reach(&self) -> anyhow::Result<PgConnection> {
        let (host, port) = (self.options.get_host(), self.options.get_port());
        let connected = self.connect(Duration::ZERO, Duration::ZERO).await;
        connected.with_context(|| format!("cannot connect to Postgres at {host}:{port}"))
    }

    async fn connect(&self, statement: Duration, lock: Duration) -> Result<PgConnection, Error> {
        let connect = async {
            let mut connection = self.options.connect().await?;
            configure(&mut connection, statement, lock).await?;
            Ok(connection)
        };
        within(self.timeout, connect).await.map_err(Error::unsent)
    }
}

pub(super) async fn within<T>(
    limit: Duration,
    work: impl Future<Output = sqlx::Result<T>>,
) -> Result<T, Error> {
    Ok(timeout(limit, work).await.map_err(|_| Error::timed_out())??)
}

/// Postgres stops `statement_timeout` before it commits, so it never cuts a wait for a standby short.
pub(super) async fn configure(
    connection: &mut PgConnection,
    statement_timeout: Duration,
    lock_timeout: Duration,
) -> sqlx::Result<()> {
    // The fence must see what committed while it waited, whatever the server's default.
    // Joins here probe by keys that do not repeat, so memoizing them only costs.
    let standby: bool = sqlx::query_scalar(
        "SELECT pg_is_in_recovery(),
                set_config('default_transaction_isolation', 'read committed', false),
                set_config('jit', 'off', false),
                set_config('enable_memoize', 'off', false),
                set_config('statement_timeout', $1, false),
                set_config('lock_timeout', $2, false)",
    )
    .bind(statement_timeout.as_millis().to_string())
    .bind(lock_timeout.as_millis().to_string())
    .fetch_one(connection)
    .await?;
    // A standby lags, so it could refuse an order for which there is stock.
    if standby {
        return Err(sqlx::Error::Configuration("the server is a standby, not the primary".into()));
    }
    Ok(())
}

/// A connection for one task alone: no checkout, no ping, and made anew after any doubt.
pub(super) struct Dedicated {
    database: Database,
    lock_timeout: Duration,
    connection: Option<PgConnection>,
}

impl Dedicated {
    pub fn new(database: &Database, lock_timeout: Duration) -> Dedicated {
        Dedicated { database: database.clone(), lock_timeout, connection: None }
    }

    pub fn is_connected(&self) -> bool {
        self.connection.is_some()
    }

    /// Its statements find rows by their keys and are planned once. These settings keep a plan that
    /// was made while the tables were empty good when they are not.
    async fn connect(&self) -> Result<PgConnection, Error> {
        const PLANS: &str = "
            SELECT set_config('plan_cache_mode', 'force_generic_plan', false),
                   set_config('enable_' || method, 'off', false)
            FROM unnest(ARRAY['seqscan', 'bitmapscan', 'hashjoin', 'mergejoin']) method";
        let limit = self.database.timeout;
        let mut connection = self.database.connect(limit, self.lock_timeout).await?;
        within(limit, sqlx::query(PLANS).execute(&mut connection)).await.map_err(Error::unsent)?;
        Ok(connection)
    }

    /// Returns only after the statement's transaction has ended. A timeout closes the connection and
    /// sends no cancel request, since a cancelled wait for a standby still commits.
    pub async fn fetch<T: Row>(&mut self, query: Query<'_, T>) -> Result<T, Error> {
        let limit = self.database.timeout;
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.connect().await?,
        };
        let row =
            async { query.fetch_all(&mut connection).await?.pop().ok_or(sqlx::Error::RowNotFound) };
        let row = within(limit, row).await;
        if row.as_ref().err().is_none_or(|error| matches!(error.kind, Kind::Conflict | Kind::Busy))
        {
            self.connection = Some(connection);
        }
        row
    }
}
