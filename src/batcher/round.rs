//! The loop, and what becomes of a batch's commands when its round goes well or badly.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{sync::mpsc::UnboundedReceiver, time::sleep};
use tokio_util::sync::CancellationToken;

use super::{
    Failure,
    claims::Claims,
    hints::Hints,
    queue::{Queue, Waiter},
};
use crate::{
    cache::Cache,
    domain::{Command, Held, Outdated, Plan, Reply, Verdict, decide},
    lock::Lock,
    settings::Settings,
    store::{Error, Kind, Writer},
};

/// The pause when there is nothing worth a round. Tokio rounds it up to a whole millisecond.
const POLL: Duration = Duration::from_micros(500);
/// A batch of this many shows that requests are arriving in a crowd.
const CROWD: usize = 32;
const MAX_BACKOFF_MICROS: u64 = 5_000;

pub(super) struct Rounds {
    writer: Writer,
    claims: Claims,
    cache: Arc<Cache>,
    queue: Queue,
    hints: Hints,
    batch_lines: usize,
    /// Below `batch_lines` after a batch that Postgres rejected, or that outlasted its lease.
    max_lines: usize,
    lease: Duration,
}

enum Outcome {
    NotLoaded(Error),
    Planned(Box<Plan>, Result<(), Error>),
}

impl Rounds {
    pub fn new(settings: &Settings, writer: Writer, lock: Lock, cache: Arc<Cache>) -> Rounds {
        let batch_lines = settings.batch_lines as usize;
        let (claims, queue, hints) = (Claims::new(lock), Queue::default(), Hints::default());
        Rounds {
            writer,
            claims,
            cache,
            queue,
            hints,
            batch_lines,
            max_lines: batch_lines,
            lease: settings.lock_lease,
        }
    }

    pub async fn run(mut self, mut arrivals: UnboundedReceiver<Waiter>, stop: CancellationToken) {
        loop {
            if self.queue.waiting().is_empty() {
                self.claims.release_all().await;
                let first = stop.run_until_cancelled(arrivals.recv()).await.flatten();
                let last = || {
                    arrivals.close();
                    arrivals.try_recv().ok()
                };
                let Some(first) = first.or_else(last) else { return };
                self.admit(first);
            }
            self.take_in(&mut arrivals);
            let held = self.claims.acquire(self.queue.waiting(), self.batch_lines).await;
            // The last batch's clients are coming back just now, and mostly want the same keys.
            self.take_in(&mut arrivals);
            self.round(held).await;
        }
    }

    fn take_in(&mut self, arrivals: &mut UnboundedReceiver<Waiter>) {
        while let Ok(waiter) = arrivals.try_recv() {
            self.admit(waiter);
        }
        let late = if self.writer.is_up() { Failure::Overloaded } else { Failure::Unavailable };
        self.queue.tidy(&late);
    }

    fn admit(&mut self, mut waiter: Waiter) {
        waiter.needs = self.hints.guess(&waiter.command);
        self.queue.push(waiter);
    }

    async fn round(&mut self, held: Held) {
        let batch = self.queue.take_batch(&held, self.max_lines);
        if batch.is_empty() {
            self.claims.release().await;
            return sleep(POLL).await;
        }
        let commands = Vec::from_iter(batch.iter().map(|waiter| &waiter.command));
        let started = Instant::now();
        let outcome = self.claims.keep_while(attempt(&mut self.writer, &commands, held)).await;

        let outdated = match &outcome {
            Outcome::Planned(plan, Ok(()) | Err(Error { kind: Kind::Unanswered, .. })) => {
                plan.writes.outdated()
            }
            _ => Outdated::default(),
        };
        tokio::join!(self.claims.release(), self.cache.invalidate(&outdated));

        match outcome {
            Outcome::Planned(plan, Ok(())) => {
                // No commit paces a crowd of refusals, so Postgres would be asked for every few.
                let unpaced = plan.writes.is_empty() && batch.len() >= CROWD;
                self.answer(batch, *plan);
                if unpaced && self.queue.waiting().is_empty() {
                    sleep(POLL).await;
                }
            }
            Outcome::Planned(plan, Err(error)) if error.kind == Kind::Unanswered => {
                tracing::warn!(%error, commands = batch.len(), "a commit's outcome is unknown");
                self.answer_unknown(batch, *plan);
            }
            Outcome::Planned(_, Err(error)) | Outcome::NotLoaded(error) => {
                self.recover(batch, error, started.elapsed()).await;
            }
        }
    }

    // A refusal may rest on a neighbour's purchase, so it has waited for the commit too.
    fn answer(&mut self, batch: Vec<Waiter>, plan: Plan) {
        metrics::histogram!("flashstock_batch_commands").record(batch.len() as f64);
        metrics::counter!("flashstock_orders_total").increment(plan.writes.new_orders.len() as u64);
        self.max_lines = self.batch_lines.min(self.max_lines * 2);
        self.hints.learn(plan.hints);
        for (mut waiter, verdict) in batch.into_iter().zip(plan.verdicts) {
            match verdict {
                Verdict::Answer { answer, .. } => waiter.answer(answer.map_err(Failure::Refused)),
                Verdict::Needs(needs) => {
                    waiter.needs = needs;
                    self.queue.push(waiter);
                }
            }
        }
    }

    /// Commands that wrote nothing are simply decided again, on whatever turns out to be stored.
    /// One that shares its key with a doubtful order is no better known than that order.
    fn answer_unknown(&mut self, batch: Vec<Waiter>, plan: Plan) {
        for (waiter, verdict) in batch.into_iter().zip(plan.verdicts) {
            let Verdict::Answer { answer, wrote } = verdict else {
                self.queue.push(waiter);
                continue;
            };
            let (order, replayed) = match (&waiter.command, answer) {
                (_, Ok(Reply::Order { order, replayed })) => (Some(order.id), replayed),
                (_, Ok(Reply::Sku { replayed, .. })) => (None, replayed),
                (Command::Order(id, _), _) => (Some(*id), false),
                _ => (None, false),
            };
            if wrote || replayed {
                waiter.answer(Err(Failure::OutcomeUnknown(order)));
            } else {
                self.queue.push(waiter);
            }
        }
    }

    /// Nothing of `batch` was written.
    async fn recover(&mut self, batch: Vec<Waiter>, error: Error, took: Duration) {
        let half = (batch.iter().map(Waiter::lines).sum::<usize>() / 2).max(1);
        if took >= self.lease {
            self.max_lines = half;
        }
        let failure = match error.kind {
            Kind::Conflict => {
                tracing::debug!(%error, "a batch goes round again");
                metrics::counter!("flashstock_fence_conflicts_total").increment(1);
                // Two instances on different locks would otherwise keep colliding in step.
                sleep(Duration::from_micros(rand::random_range(0..MAX_BACKOFF_MICROS))).await;
                None
            }
            Kind::Rejected if batch.len() > 1 => {
                self.max_lines = half;
                None
            }
            Kind::Rejected => {
                tracing::error!(%error, "Postgres rejected a command");
                Some(Failure::Rejected)
            }
            Kind::Unavailable | Kind::Unanswered => Some(Failure::Unavailable),
        };
        for waiter in batch {
            match &failure {
                Some(failure) => waiter.answer(Err(failure.clone())),
                None => self.queue.push(waiter),
            }
        }
    }
}

async fn attempt(writer: &mut Writer, commands: &[&Command], held: Held) -> Outcome {
    let snapshot = match writer.load(commands).await {
        Ok(snapshot) => snapshot,
        Err(error) => return Outcome::NotLoaded(error),
    };
    let loaded_at = snapshot.now;
    let plan = Box::new(decide(snapshot, commands.iter().copied(), held));
    let committed =
        if plan.writes.is_empty() { Ok(()) } else { writer.commit(loaded_at, &plan.writes).await };
    Outcome::Planned(plan, committed)
}
