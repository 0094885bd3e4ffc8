//! What names a waitlist's entry.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// All random, since whoever knows it may read the entry's status, and the draw hashes it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, sqlx::Type,
)]
#[sqlx(transparent)]
pub struct EntryId(pub Uuid);

impl FromStr for EntryId {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<EntryId, uuid::Error> {
        text.parse().map(EntryId)
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
