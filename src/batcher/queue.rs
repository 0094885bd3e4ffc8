//! The commands that wait, oldest first.

use tokio::{
    sync::{OwnedSemaphorePermit, oneshot},
    time::Instant,
};

use super::Failure;
use crate::domain::{Command, Held, Need, Reply};

pub(super) struct Waiter {
    pub command: Command,
    /// A guess at first, and then what `decide` last asked for.
    pub needs: Vec<Need>,
    deadline: Instant,
    /// The lower, the sooner it runs.
    rank: Instant,
    reply: oneshot::Sender<Result<Reply, Failure>>,
    _places: OwnedSemaphorePermit,
}

impl Waiter {
    pub fn new(
        command: Command,
        deadline: Instant,
        rank: Instant,
        reply: oneshot::Sender<Result<Reply, Failure>>,
        places: OwnedSemaphorePermit,
    ) -> Waiter {
        Waiter { command, needs: Vec::new(), deadline, rank, reply, _places: places }
    }

    pub fn answer(self, answer: Result<Reply, Failure>) {
        _ = self.reply.send(answer);
    }

    /// The size of a stored order shows only in its needs.
    pub fn lines(&self) -> usize {
        self.command.lines().max(self.needs.len())
    }
}

#[derive(Default)]
pub(super) struct Queue(Vec<Waiter>);

impl Queue {
    pub fn waiting(&self) -> &[Waiter] {
        &self.0
    }

    pub fn push(&mut self, waiter: Waiter) {
        self.0.push(waiter);
    }

    /// Sorts those who came or came back, and turns away those past their deadline.
    pub fn tidy(&mut self, late: &Failure) {
        let now = Instant::now();
        for waiter in self.0.extract_if(.., |waiter| waiter.deadline <= now) {
            waiter.answer(Err(late.clone()));
        }
        self.0.sort_by_key(|waiter| waiter.rank);
    }

    /// The oldest commands whose needs are held, until they reach `max_lines`.
    pub fn take_batch(&mut self, held: &Held, max_lines: usize) -> Vec<Waiter> {
        let mut lines = 0;
        let fits = |waiter: &mut Waiter| {
            let taken =
                (lines == 0 || lines + waiter.lines() <= max_lines) && held.meets(&waiter.needs);
            lines += if taken { waiter.lines() } else { 0 };
            taken
        };
        self.0.extract_if(.., fits).collect()
    }
}
