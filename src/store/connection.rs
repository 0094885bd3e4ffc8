//! Connections to Postgres, which must be the primary and take writes.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicI32, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::ensure;
use parking_lot::Mutex;
use sqlx::{ConnectOptions, PgConnection, postgres::PgConnectOptions};
use tokio::time::timeout;

use super::{
    Error, Kind,
    clock::{self, Clock},
    floor::Floor,
    statement::{Decoded, Query},
    url,
};
use crate::{domain::Time, settings::Settings};

/// Postgres would cut a longer name short.
const MAX_SCHEMA_BYTES: usize = 63;

#[derive(Clone)]
pub struct Database {
    pub(super) options: PgConnectOptions,
    pub(super) schema: String,
    pub(super) timeout: Duration,
    pub(super) up: Arc<AtomicBool>,
    pub(super) clock: Arc<Clock>,
    /// It goes up with the number of events. Any value is right: it only keeps new index entries together.
    pub(super) era: Arc<AtomicI32>,
    pub(super) lapsed_floor: Arc<Floor>,
    must_take_writes: bool,
    /// The last sign that the address may lead to another server now.
    moved_at: Arc<Mutex<Instant>>,
}

impl Database {
    pub fn new(settings: &Settings) -> anyhow::Result<Database> {
        let schema = settings.database_schema.clone();
        ensure!(
            schema.len() <= MAX_SCHEMA_BYTES && !schema.contains(char::is_control),
            "`database_schema` must be a name of at most {MAX_SCHEMA_BYTES} bytes"
        );
        Ok(Database {
            options: url::options(&settings.database_url)?,
            schema,
            timeout: settings.database_timeout,
            up: Arc::new(AtomicBool::new(true)),
            clock: Arc::new(Clock::new()),
            era: Arc::default(),
            lapsed_floor: Arc::default(),
            must_take_writes: true,
            moved_at: Arc::new(Mutex::new(Instant::now())),
        })
    }

    /// For an audit, whose role may be read-only.
    pub fn for_reading(self) -> Database {
        Database { must_take_writes: false, ..self }
    }

    /// For a command that an operator waits for, whose statements may read a whole table.
    pub(super) fn for_long_statements(&self) -> Database {
        Database { timeout: self.timeout.max(Duration::from_secs(600)), ..self.clone() }
    }

    pub(super) fn era(&self) -> i32 {
        self.era.load(Ordering::Relaxed)
    }

    pub fn is_up(&self) -> bool {
        self.up.load(Ordering::Relaxed)
    }

    /// No connection that is open now is used again. After a switchover the old primary may go on
    /// answering reads, which would miss every new order.
    pub(super) fn reconnect_all(&self) {
        *self.moved_at.lock() = Instant::now();
    }

    pub(super) fn trusts_connection_of(&self, age: Duration) -> bool {
        age < self.moved_at.lock().elapsed()
    }

    /// Postgres stops `statement_timeout` before it commits, so it never cuts a wait for a standby short.
    pub(super) async fn configure(
        &self,
        connection: &mut PgConnection,
        statement_timeout: Duration,
        lock_timeout: Duration,
    ) -> sqlx::Result<()> {
        // The fence must see what committed while it waited, whatever the server's default.
        // A commit that is answered must be on the disk, whatever other programs are content with.
        // Joins here probe by keys that do not repeat, so memoizing them only costs.
        let (standby, read_only): (bool, bool) = sqlx::query_as(
            "SELECT pg_is_in_recovery(), current_setting('transaction_read_only')::boolean,
                    set_config('default_transaction_isolation', 'read committed', false),
                    CASE current_setting('synchronous_commit')
                        WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END,
                    set_config('jit', 'off', false),
                    set_config('enable_memoize', 'off', false),
                    set_config('statement_timeout', $1, false),
                    set_config('lock_timeout', $2, false),
                    CASE WHEN $3 <> '' THEN set_config('search_path', quote_ident($3), false) END",
        )
        .bind(statement_timeout.as_millis().to_string())
        .bind(lock_timeout.as_millis().to_string())
        .bind(&self.schema)
        .fetch_one(connection)
        .await?;
        // A standby lags, so it could refuse an order for which there is stock.
        if standby {
            Err(sqlx::Error::Configuration("the server is a standby, not the primary".into()))
        } else if read_only && self.must_take_writes {
            Err(read_only_server())
        } else {
            Ok(())
        }
    }
}

pub(super) fn read_only_server() -> sqlx::Error {
    sqlx::Error::Configuration(
        "the server takes no writes: default_transaction_read_only is on".into(),
    )
}

pub(super) async fn within<T>(
    limit: Duration,
    work: impl Future<Output = sqlx::Result<T>>,
) -> Result<T, Error> {
    Ok(timeout(limit, work).await.map_err(|_| Error::timed_out())??)
}

/// A connection for one task alone: no checkout, no ping, and made anew after any doubt.
pub(super) struct Dedicated {
    pub database: Database,
    lock_timeout: Duration,
    /// With the time at which it was made.
    connection: Option<(PgConnection, Instant)>,
}

impl Dedicated {
    pub fn new(database: &Database, lock_timeout: Duration) -> Dedicated {
        Dedicated { database: database.clone(), lock_timeout, connection: None }
    }

    pub fn is_connected(&self) -> bool {
        self.connection.is_some()
    }

    pub fn expected_time(&self) -> Time {
        self.database.clock.now()
    }

    /// If a statement that was sent at `expected` has `read` a time that shows a step back, this has the
    /// books' clock go on from where it was, and says that the statement must be sent again.
    pub async fn mend_clock(&mut self, expected: Time, read: Time) -> Result<bool, Error> {
        if !clock::has_stepped_back(expected, read) {
            return Ok(false);
        }
        let mend = clock::SQL.statement("go_on_from").bind("reached", self.expected_time());
        self.fetch::<()>(mend.prepared()).await?;
        let behind_ms = (expected.micros() - read.micros()) / 1000;
        tracing::warn!(
            behind_ms,
            "Postgres's clock has stepped back, so the books' runs ahead of it"
        );
        Ok(true)
    }

    /// Its statements find rows by their keys and are planned once. These settings keep a plan that
    /// was made while the tables were empty good when they are not.
    async fn connect(&self) -> Result<PgConnection, Error> {
        const PLANS: &str = "
            SELECT set_config('plan_cache_mode', 'force_generic_plan', false),
                   set_config('enable_' || method, 'off', false)
            FROM unnest(ARRAY['seqscan', 'bitmapscan', 'hashjoin', 'mergejoin']) method";
        let Dedicated { database, lock_timeout, .. } = self;
        let connect = async {
            let mut connection = database.options.connect().await?;
            database.configure(&mut connection, database.timeout, *lock_timeout).await?;
            sqlx::query(PLANS).execute(&mut connection).await?;
            Ok(connection)
        };
        within(database.timeout, connect).await.map_err(Error::unsent)
    }

    /// Returns only after the statement's transaction has ended. A timeout closes the connection and
    /// sends no cancel request, since a cancelled wait for a standby still commits.
    pub async fn fetch<T: Decoded>(&mut self, query: Query<'_, T>) -> Result<T, Error> {
        let limit = self.database.timeout;
        let (mut connection, made_at) = match self.connection.take() {
            Some(kept) if self.database.trusts_connection_of(kept.1.elapsed()) => kept,
            _ => (self.connect().await?, Instant::now()),
        };
        let row =
            async { query.fetch_all(&mut connection).await?.pop().ok_or(sqlx::Error::RowNotFound) };
        let row = within(limit, row).await;
        match &row {
            Err(error) if error.is_read_only() => self.database.reconnect_all(),
            Err(error) if !matches!(error.kind, Kind::Conflict | Kind::Busy) => {}
            _ => self.connection = Some((connection, made_at)),
        }
        row
    }
}
