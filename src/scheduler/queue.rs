//! The waiters of one track, by rank.

use super::waiter::Waiter;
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
        self.sorted &= self.waiters.last().is_none_or(|last| last.terms.rank <= waiter.terms.rank);
        self.waiters.push(waiter);
    }

    /// Each command's needs, oldest first. A crowd's, which are all alike, come once.
    pub fn needs(&mut self, max_lines: usize) -> impl Iterator<Item = &[Need]> {
        let mut previous: &[Need] = &[];
        let all = self.by_rank().iter().flat_map(move |waiter| waiter.needs(max_lines));
        all.filter(move |needs| {
            !needs.is_empty() && std::mem::replace(&mut previous, needs) != *needs
        })
    }

    /// Oldest first.
    pub fn extract(&mut self, chosen: impl FnMut(&mut Waiter<R>) -> bool) -> Vec<Waiter<R>> {
        self.by_rank().extract_if(.., chosen).collect()
    }

    /// The oldest waiters whose needs are held, until they reach `max_lines`.
    pub fn take_batch(&mut self, held: &HeldLocks, max_lines: usize) -> Vec<Waiter<R>> {
        let mut lines = 0;
        self.extract(|waiter| {
            if lines >= max_lines {
                return false;
            }
            let more: usize = waiter.next(max_lines).map(|pending| pending.footprint.lines).sum();
            let fits = lines == 0 || lines + more <= max_lines;
            let taken = fits && waiter.needs(max_lines).all(|needs| held.meets(needs));
            lines += if taken { more } else { 0 };
            taken
        })
    }

    fn by_rank(&mut self) -> &mut Vec<Waiter<R>> {
        if !std::mem::replace(&mut self.sorted, true) {
            self.waiters.sort_by_key(|waiter| waiter.terms.rank);
        }
        &mut self.waiters
    }
}
