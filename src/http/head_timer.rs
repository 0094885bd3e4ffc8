//! The wait for a request's head. hyper has one timeout for it, which starts when the last answer has
//! left. This timer makes two of it: one until the first byte, and one from there.

use std::{
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    task::{Context, Poll},
    time::{Duration, Instant},
};

use hyper::rt::{Sleep, Timer};
use tokio::time;

/// One connection's.
#[derive(Clone)]
pub struct HeadTimer {
    idle: Duration,
    headers: Duration,
    bytes_read: Arc<AtomicUsize>,
}

impl HeadTimer {
    pub fn new(idle: Duration, headers: Duration) -> HeadTimer {
        HeadTimer { idle, headers, bytes_read: Arc::default() }
    }

    pub fn note_read(&self, bytes: usize) {
        self.bytes_read.fetch_add(bytes, Ordering::Relaxed);
    }
}

impl Timer for HeadTimer {
    fn sleep(&self, _: Duration) -> Pin<Box<dyn Sleep>> {
        // A connection that has never sent anything has not earned the long wait.
        let idle_at = Some(self.bytes_read.load(Ordering::Relaxed)).filter(|bytes| *bytes > 0);
        Box::pin(Wait { timer: self.clone(), idle_at, sleep: None })
    }

    fn sleep_until(&self, _: Instant) -> Pin<Box<dyn Sleep>> {
        self.sleep(Duration::ZERO)
    }
}

struct Wait {
    timer: HeadTimer,
    /// The count of bytes, for as long as none of the next head has come.
    idle_at: Option<usize>,
    sleep: Option<Pin<Box<time::Sleep>>>,
}

impl Future for Wait {
    type Output = ();

    /// hyper polls this after each read that leaves the head unfinished.
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        let Wait { timer, idle_at, sleep } = &mut *self;
        if idle_at.take_if(|bytes| *bytes != timer.bytes_read.load(Ordering::Relaxed)).is_some() {
            *sleep = None;
        }
        let limit = if idle_at.is_some() { timer.idle } else { timer.headers };
        sleep.get_or_insert_with(|| Box::pin(time::sleep(limit))).as_mut().poll(context)
    }
}

impl Sleep for Wait {}
