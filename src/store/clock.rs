//! The books' clock, followed locally. So a cached page opens when the sale does, and a step back of
//! Postgres's clock is seen by the first statement that meets it.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::Instant,
};

use super::statement::SqlFile;
use crate::domain::Time;

pub(super) const SQL: SqlFile = SqlFile(include_str!("clock.sql"));

/// Less may be the estimate's own error, and is over before a failover is.
const LEAST_STEP_MICROS: i64 = 100_000;
/// More is taken as the correction of a clock that was wrong, which the books must follow.
const MOST_STEP_MICROS: i64 = 3_600_000_000;

pub(super) fn has_stepped_back(expected: Time, read: Time) -> bool {
    (LEAST_STEP_MICROS..MOST_STEP_MICROS).contains(&(expected.micros() - read.micros()))
}

pub(super) struct Clock {
    origin: Instant,
    /// The books' time at `origin`.
    origin_micros: AtomicI64,
}

impl Clock {
    /// It starts long ago, so that no first reading is a step back.
    pub fn new() -> Clock {
        Clock { origin: Instant::now(), origin_micros: AtomicI64::new(-MOST_STEP_MICROS) }
    }

    pub fn now(&self) -> Time {
        Time::EPOCH
            .plus_micros(self.origin_micros.load(Ordering::Relaxed) + self.at(Instant::now()))
    }

    /// Postgres read `time` somewhere between `asked` and now. The estimate moves only as far as
    /// that proves it wrong, so a slow answer does not spoil a good one.
    pub fn observe(&self, asked: Instant, time: Time) {
        let least = time.micros() - self.at(Instant::now());
        let most = time.micros() - self.at(asked);
        let estimate = self.origin_micros.load(Ordering::Relaxed);
        self.origin_micros.store(estimate.clamp(least, most), Ordering::Relaxed);
    }

    fn at(&self, instant: Instant) -> i64 {
        instant.duration_since(self.origin).as_micros() as i64
    }
}
