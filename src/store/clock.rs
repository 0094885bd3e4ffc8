//! Postgres's clock, followed locally, so that a cached page opens when the sale does.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::Instant,
};

use crate::domain::Time;

pub(super) struct Clock {
    origin: Instant,
    /// Postgres's time at `origin`.
    origin_micros: AtomicI64,
}

impl Clock {
    pub fn new() -> Clock {
        Clock { origin: Instant::now(), origin_micros: AtomicI64::new(0) }
    }

    pub fn now(&self) -> Time {
        Time::EPOCH
            .plus_micros(self.origin_micros.load(Ordering::Relaxed) + self.at(Instant::now()))
    }

    /// Postgres read `time` somewhere between `asked` and now. The estimate moves only as far as
    /// that proves it wrong, so a slow answer does not spoil a good one.
    pub fn observe(&self, asked: Instant, time: Time) {
        let (least, most) =
            (time.micros() - self.at(Instant::now()), time.micros() - self.at(asked));
        let estimate = self.origin_micros.load(Ordering::Relaxed);
        self.origin_micros.store(estimate.clamp(least, most), Ordering::Relaxed);
    }

    fn at(&self, instant: Instant) -> i64 {
        instant.duration_since(self.origin).as_micros() as i64
    }
}
