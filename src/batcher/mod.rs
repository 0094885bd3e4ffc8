//! The one write path: lock, load, decide, commit, a batch at a time.
//!
//! A caller queues a command and awaits its answer. The work belongs to the batcher's own task, so a
//! caller that goes away cannot cut it short, and no answer leaves before its batch is committed.

mod claims;
mod hints;
mod queue;
mod round;

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Semaphore, mpsc, oneshot},
    time::Instant,
};
use tokio_util::sync::CancellationToken;

use self::{queue::Waiter, round::Rounds};
use crate::{
    cache::Cache,
    domain::{Command, OrderId, Refusal, Reply},
    lock::Lock,
    settings::Settings,
    store::Writer,
};

const LINES_PER_PLACE: usize = 16;

#[derive(Clone, Debug)]
pub enum Failure {
    Refused(Refusal),
    /// No room, or no turn before the deadline. Nothing was written.
    Overloaded,
    /// Postgres is away. Nothing was written.
    Unavailable,
    /// The commit was sent and its reply never came.
    OutcomeUnknown(Option<OrderId>),
    /// Postgres rejected this very command. Nothing was written.
    Rejected,
}

pub struct Batcher {
    arrivals: mpsc::UnboundedSender<Waiter>,
    purchases: Lane,
    others: Lane,
    deadline: Duration,
}

/// The places that bound the queue. A command keeps its own until it is answered.
struct Lane {
    places: Arc<Semaphore>,
    size: u32,
}

impl Lane {
    fn new(size: u32) -> Lane {
        Lane { places: Arc::new(Semaphore::new(size as usize)), size }
    }
}

impl Batcher {
    /// The future does the work. After `stop` it answers what is queued, frees its locks and ends.
    pub fn new(
        settings: &Settings,
        writer: Writer,
        lock: Lock,
        cache: Arc<Cache>,
        stop: CancellationToken,
    ) -> (Batcher, impl Future<Output = ()> + use<>) {
        let (arrivals, receiver) = mpsc::unbounded_channel();
        let batcher = Batcher {
            arrivals,
            purchases: Lane::new(settings.queue_purchases),
            others: Lane::new(settings.queue_others),
            deadline: settings.command_deadline,
        };
        (batcher, Rounds::new(settings, writer, lock, cache).run(receiver, stop))
    }

    pub async fn submit(&self, command: Command) -> Result<Reply, Failure> {
        // The head start lets a confirm pass a full queue of purchases, yet not starve them.
        let (lane, head_start) = match command {
            Command::Buy(_) => (&self.purchases, Duration::ZERO),
            _ => (&self.others, self.deadline / 2),
        };
        let places = lane.size.min(1 + (command.lines() / LINES_PER_PLACE) as u32);
        let places = lane.places.clone().try_acquire_many_owned(places);
        let places = places.map_err(|_| Failure::Overloaded)?;
        let (reply, answer) = oneshot::channel();
        let deadline = Instant::now() + self.deadline;
        let waiter = Waiter::new(command, deadline, deadline - head_start, reply, places);
        self.arrivals.send(waiter).map_err(|_| Failure::Unavailable)?;
        answer.await.unwrap_or(Err(Failure::OutcomeUnknown(None)))
    }

    /// How many commands a job may queue at once and still leave room for the shop's own.
    pub fn job_share(&self) -> usize {
        (self.others.size as usize / 4).max(1)
    }

    /// The places taken in each lane.
    pub fn depths(&self) -> [(&'static str, u32); 2] {
        let taken = |lane: &Lane| lane.size - lane.places.available_permits() as u32;
        [("purchases", taken(&self.purchases)), ("others", taken(&self.others))]
    }
}
