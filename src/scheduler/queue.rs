//! The waiters of one track, in the order of their turns.

use super::waiter::{Pending, Waiter};
use crate::domain::{HeldLocks, Need};

pub(super) struct Queue<R> {
    waiters: Vec<Waiter<R>>,
    sorted: bool,
}

impl<R> Queue<R> {
    pub fn new() -> Self {
        Queue { waiters: Vec::new(), sorted: true }
    }

    pub fn is_empty(&self) -> bool {
        self.waiters.is_empty()
    }

    pub fn has_commands(&self, count: usize) -> bool {
        self.waiters.iter().take(count).map(|waiter| waiter.pending.len()).sum::<usize>() >= count
    }

    pub fn push(&mut self, waiter: Waiter<R>) {
        self.sorted &=
            self.waiters.last().is_none_or(|last| last.standing.turn <= waiter.standing.turn);
        self.waiters.push(waiter);
    }

    /// Each command's needs, oldest first. A crowd's, which are all alike, come once.
    pub fn needs(&mut self) -> impl Iterator<Item = &[Need]> {
        let mut previous: &[Need] = &[];
        let all = self.by_turn().iter().flat_map(Waiter::needs);
        all.filter(move |needs| {
            !needs.is_empty() && std::mem::replace(&mut previous, needs) != *needs
        })
    }

    /// Oldest first.
    pub fn extract(&mut self, chosen: impl FnMut(&mut Waiter<R>) -> bool) -> Vec<Waiter<R>> {
        self.by_turn().extract_if(.., chosen).collect()
    }

    /// The oldest commands whose needs are held, until they reach `max_lines`. The first is taken
    /// whatever its size, and none passes an earlier one of its own waiter.
    pub fn take_batch(&mut self, held: &HeldLocks, max_lines: usize) -> Vec<Waiter<R>> {
        let mut lines = 0;
        let mut takes = |Pending { footprint, .. }: &&Pending| {
            let fits = lines == 0 || lines + footprint.lines <= max_lines;
            let taken = fits && held.meets(&footprint.needs);
            lines += if taken { footprint.lines } else { 0 };
            taken
        };
        self.extract(|waiter| {
            waiter.in_batch = waiter.pending.iter().take_while(&mut takes).count();
            waiter.in_batch > 0
        })
    }

    fn by_turn(&mut self) -> &mut Vec<Waiter<R>> {
        if !std::mem::replace(&mut self.sorted, true) {
            self.waiters.sort_by_key(|waiter| waiter.standing.turn);
        }
        &mut self.waiters
    }
}
