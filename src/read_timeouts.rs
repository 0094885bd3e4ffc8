//! Reads that ran out of time in one queue. Each is counted, and a run of them is logged once.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// This long without a timeout ends a run.
const QUIET: Duration = Duration::from_secs(60);

pub struct ReadTimeouts {
    queue: &'static str,
    total: metrics::Counter,
    last: Mutex<Option<Instant>>,
}

impl ReadTimeouts {
    pub fn new(queue: &'static str) -> ReadTimeouts {
        let total = metrics::counter!("flashstock_read_timeouts_total", "queue" => queue);
        ReadTimeouts { queue, total, last: Mutex::default() }
    }

    pub fn record(&self) {
        self.total.increment(1);
        let last = self.last.lock().replace(Instant::now());
        if last.is_none_or(|last| last.elapsed() > QUIET) {
            tracing::warn!(queue = self.queue, "reads are running out of time");
        }
    }
}
