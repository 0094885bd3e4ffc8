//! What a failed statement says about whether it took effect.

use std::{io, sync::Arc};

use sqlx::postgres::{PgDatabaseError, PgSeverity};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    pub kind: Kind,
    cause: Arc<sqlx::Error>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// It lost a race and was rolled back.
    Conflict,
    /// It gave up waiting for a lock, and was rolled back.
    Busy,
    /// Postgres could not do it just now, and did none of it.
    Unavailable,
    /// No verdict came back: it may have committed, or may yet.
    Unanswered,
    /// Postgres refused the statement itself, which is a bug or a damaged database.
    Rejected,
}

impl Error {
    pub(super) fn timed_out() -> Error {
        sqlx::Error::Io(io::Error::new(io::ErrorKind::TimedOut, "no answer in time")).into()
    }

    pub(super) fn is_read_only(&self) -> bool {
        self.cause
            .as_database_error()
            .and_then(|error| error.code())
            .is_some_and(|code| code == "25006")
    }

    /// For a failure that came before the statement was sent.
    pub(super) fn unsent(self) -> Error {
        Error { kind: Kind::Unavailable, ..self }
    }
}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Error {
        use sqlx::Error::{ColumnDecode, ColumnNotFound, Database, Encode, TypeNotFound};
        let kind = match &cause {
            Database(error) => error.try_downcast_ref().map_or(Kind::Unanswered, classify),
            ColumnDecode { .. } | ColumnNotFound(_) | Encode(_) | TypeNotFound { .. } => {
                Kind::Rejected
            }
            _ => Kind::Unanswered,
        };
        Error { kind, cause: Arc::new(cause) }
    }
}

fn classify(error: &PgDatabaseError) -> Kind {
    let class = |classes: &[&str]| classes.iter().any(|class| error.code().starts_with(class));
    // A server that shuts down while it waits for its standby has already committed.
    if error.severity() != PgSeverity::Error || class(&["08", "57P", "40003"]) {
        Kind::Unanswered
    } else if matches!(error.constraint(), Some("events_pkey" | "adjustments_pkey")) {
        // A sequence gives these keys, so no rival can have taken one: the sequence has been reset.
        Kind::Rejected
    } else if class(&["40", "23505"]) {
        // The fence, a deadlock, or one idempotency key raced on two SKUs.
        Kind::Conflict
    } else if class(&["55P03"]) {
        Kind::Busy
    } else if class(&["25", "53", "55", "57", "58"]) {
        Kind::Unavailable
    } else {
        Kind::Rejected
    }
}
