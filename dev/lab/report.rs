//! What the lab counts.

use serde::Serialize;

use super::timeline::Timeline;

/// `sold` is the sum of the stored orders; `stock` is what the strategy believes is left.
#[derive(Clone, Copy, Serialize, sqlx::FromRow)]
pub struct Books {
    pub supplied: i64,
    pub sold: i64,
    pub stock: i64,
}

#[derive(Serialize)]
pub struct Tally {
    #[serde(flatten)]
    pub books: Books,
    pub oversold: i64,
    /// Units left over that a buyer asked for and was refused.
    pub undersold: i64,
}

impl Books {
    pub fn oversold(self) -> i64 {
        (self.sold - self.supplied).max(0)
    }
}

impl Tally {
    pub fn of(books: Books, turned_away: i64) -> Self {
        let undersold = (books.supplied - books.sold).clamp(0, turned_away);
        Self { books, oversold: books.oversold(), undersold }
    }
}

/// How long readers were shown a wrong count after every write had been answered.
#[derive(Clone, Copy, Serialize)]
pub struct Staleness {
    pub stale_ms: u128,
    pub healed_by: Option<Healed>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Healed {
    Delete,
    Expiry,
}

#[derive(Serialize)]
pub struct Finding {
    pub strategy: &'static str,
    pub fault: &'static str,
    #[serde(flatten)]
    pub tally: Tally,
    #[serde(flatten)]
    pub cache: Option<Staleness>,
    pub timeline: Timeline,
}
