//! The one write path, as the rest of the service sees it.
//!
//! A caller queues commands and awaits their answers. The work belongs to the driver's own task, so
//! a caller that goes away cannot cut it short, and no answer leaves before its batch is committed.

mod driver;
mod report;
mod services;
mod ticket;

use std::{sync::Arc, time::Duration};

use tokio::{
    runtime::Handle,
    sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot},
    time::Instant,
};
use tokio_util::sync::CancellationToken;

use self::{driver::Driver, services::Services, ticket::Ticket};
pub use crate::scheduler::{Answer, Failure};
use crate::{
    cache::Cache,
    domain::Command,
    lock::Lock,
    scheduler::{Lane, Limits, Request, Scheduler, Terms},
    settings::Settings,
    store::Database,
};

const LINES_PER_PLACE: usize = 16;
const WIDE_LINES: usize = 256;
const OVERLAP_FROM: usize = 8;

pub struct Batcher {
    arrivals: mpsc::UnboundedSender<Request<Ticket>>,
    /// By lane.
    rooms: [Room; 2],
    started: Instant,
    deadline: Duration,
}

/// The places that bound the queue. A command keeps its own until it is answered.
struct Room {
    places: Arc<Semaphore>,
    size: u32,
}

impl Room {
    fn new(size: u32) -> Room {
        Room { places: Arc::new(Semaphore::new(size as usize)), size }
    }

    fn take(&self, places: u32) -> Result<OwnedSemaphorePermit, Failure> {
        let places = self.places.clone().try_acquire_many_owned(places.min(self.size));
        places.map_err(|_| Failure::Overloaded)
    }

    fn taken(&self) -> u32 {
        self.size - self.places.available_permits() as u32
    }
}

impl Batcher {
    /// The future does the work, on any runtime. Answers are delivered on the current one. After
    /// `stop` it answers what is queued, frees its locks and ends.
    pub fn new(
        settings: &Settings,
        database: Database,
        lock: Lock,
        cache: Arc<Cache>,
        stop: CancellationToken,
    ) -> (Batcher, impl Future<Output = ()> + use<>) {
        let (arrivals, receiver) = mpsc::unbounded_channel();
        let sizes = [settings.queue_purchases, settings.queue_others];
        let limits = Limits {
            batch_lines: settings.batch_lines as usize,
            wide_lines: WIDE_LINES,
            overlap_from: OVERLAP_FROM,
            lease: settings.lock_lease,
            stalled_places: sizes.map(|size| size - size / 4),
        };
        let (started, deadline) = (Instant::now(), settings.command_deadline);
        let services = Services::new(database, lock, limits.lease);
        let scheduler = Scheduler::new(limits, rand::random());
        let driver = Driver { scheduler, services, cache, callers: Handle::current(), started };
        let batcher = Batcher { arrivals, rooms: sizes.map(Room::new), started, deadline };
        (batcher, driver.run(receiver, stop))
    }

    pub async fn submit(&self, command: Command) -> Answer {
        self.submit_one(command, true).await
    }

    /// For a job, which would rather go on to other work than wait for something that is stalled.
    pub async fn submit_unless_stalled(&self, command: Command) -> Answer {
        self.submit_one(command, false).await
    }

    async fn submit_one(&self, command: Command, patient: bool) -> Answer {
        let lane = if matches!(command, Command::Buy(_)) { Lane::Purchases } else { Lane::Others };
        let places = self.rooms[lane as usize].take(places(&command))?;
        let answers = self.send(vec![command], lane, places, patient).await;
        answers.ok().and_then(|mut answers| answers.pop()).unwrap_or(LOST)
    }

    fn send(
        &self,
        commands: Vec<Command>,
        lane: Lane,
        places: OwnedSemaphorePermit,
        patient: bool,
    ) -> oneshot::Receiver<Vec<Answer>> {
        let deadline = self.started.elapsed() + self.deadline;
        // The head start lets a confirm pass a full queue of purchases, yet not starve them.
        let rank = if lane == Lane::Others { deadline - self.deadline / 2 } else { deadline };
        let terms = Terms { deadline, rank, lane, places: places.num_permits() as u32, patient };
        let (reply, answers) = Ticket::new(places);
        if let Err(mpsc::error::SendError(unsent)) =
            self.arrivals.send(Request { commands, reply, terms })
        {
            unsent.reply.deliver(vec![Err(Failure::Unavailable); unsent.commands.len()]);
        }
        answers
    }

    /// How many commands a job may queue at once and still leave room for the shop's own.
    pub fn job_share(&self) -> usize {
        (self.rooms[Lane::Others as usize].size as usize / 4).max(1)
    }

    /// The places taken in each lane.
    pub fn depths(&self) -> [(&'static str, u32); 2] {
        let [purchases, others] = &self.rooms;
        [("purchases", purchases.taken()), ("others", others.taken())]
    }
}

/// The driver has ended with the command in hand.
const LOST: Answer = Err(Failure::OutcomeUnknown(None));

fn places(command: &Command) -> u32 {
    1 + (command.lines() / LINES_PER_PLACE) as u32
}
