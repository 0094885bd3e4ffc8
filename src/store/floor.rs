//! A floor under the search for lapsed holds.
//!
//! While a backup or an audit keeps a snapshot open, Postgres keeps the index entries of holds that have
//! ended, and each search from the start would pass them all. Once the sweeper finds many, searches start
//! at the oldest open hold instead, or at a commit that is still under way. Postgres does not show another
//! role's commits, so the sweeper still looks from the start now and then. With few such entries there is
//! no floor.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::domain::Time;

const MANY_ENTRIES: i64 = 5000;
/// Some fifty times as long as it takes to pass one.
const REST_PER_ENTRY: Duration = Duration::from_micros(20);
/// For a hold that lapses as it is committed.
const MARGIN_SECONDS: i64 = 1;

#[derive(Default)]
pub(super) struct Floor(Mutex<Option<Raised>>);

struct Raised {
    at: Time,
    until: Instant,
}

/// What the sweeper has found.
#[derive(sqlx::FromRow)]
pub(super) struct Look {
    seen_until: Time,
    /// Of the oldest hold that is overdue.
    pub expired_at: Option<Time>,
    passed: i64,
}

impl Floor {
    pub fn at(&self) -> Time {
        self.0.lock().as_ref().map_or(Time::EPOCH, |raised| raised.at)
    }

    pub fn for_next_look(&self) -> Time {
        let raised = self.0.lock();
        raised.as_ref().filter(|it| Instant::now() < it.until).map_or(Time::EPOCH, |it| it.at)
    }

    pub fn follow(&self, started_at: Time, look: &Look) {
        let highest = look.seen_until.plus_seconds(-MARGIN_SECONDS);
        let at = look.expired_at.map_or(highest, |oldest| oldest.min(highest));
        let mut raised = self.0.lock();
        if started_at == Time::EPOCH {
            let until = Instant::now() + REST_PER_ENTRY * look.passed as u32;
            *raised = (look.passed >= MANY_ENTRIES).then_some(Raised { at, until });
        } else if let Some(raised) = &mut *raised {
            raised.at = at;
        }
    }
}
