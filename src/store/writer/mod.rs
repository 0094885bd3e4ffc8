//! The write path's two statements: one load and one commit per batch.

mod commit;
mod load;

use std::time::Duration;

use super::{Database, Error, Kind, connection::Dedicated};

pub struct Writer {
    connection: Dedicated,
    lease: Duration,
    failing: bool,
}

impl Writer {
    pub fn new(database: &Database, lease: Duration) -> Writer {
        // A commit that waited longer would be fenced anyway.
        let lock_timeout = lease.min(database.timeout / 2);
        Writer { connection: Dedicated::new(database, lock_timeout), lease, failing: false }
    }

    pub fn is_up(&self) -> bool {
        self.connection.database.is_up()
    }

    /// A full disk fails every commit while Postgres still answers, so the first of a run is logged.
    fn note<T>(&mut self, result: &Result<T, Error>) {
        let error = result.as_ref().err().filter(|error| error.kind == Kind::Unavailable);
        if let (Some(error), false) = (error, self.failing) {
            tracing::error!(%error, "Postgres is not taking commits");
        }
        self.failing = error.is_some();
    }
}
