//! The waiters that share one load and one commit.

use std::collections::BTreeSet;

use super::{
    messages::Moment,
    waiter::{Pending, Waiter},
};
use crate::domain::{Command, HeldLocks, LockKey, Need, Scope, Verdict};

pub(super) struct Batch<R> {
    /// Each with the number of its commands that are in the batch.
    waiters: Vec<(Waiter<R>, usize)>,
    pub locks: BTreeSet<LockKey>,
    pub started: Moment,
    pub commands: usize,
    pub lines: usize,
}

impl<R> Batch<R> {
    pub fn new(waiters: Vec<Waiter<R>>, max_lines: usize, held: &HeldLocks, now: Moment) -> Self {
        let count = |waiter: Waiter<R>| {
            let taken = waiter.next(max_lines).count();
            (waiter, taken)
        };
        let waiters = waiters.into_iter().map(count).collect();
        let batch = Batch { waiters, locks: BTreeSet::new(), started: now, commands: 0, lines: 0 };
        let (mut locks, mut commands, mut lines) = (BTreeSet::new(), 0, 0);
        let mut previous: &[Need] = &[];
        for Pending { footprint, .. } in batch.pending() {
            (commands, lines) = (commands + 1, lines + footprint.lines);
            if std::mem::replace(&mut previous, &footprint.needs) != footprint.needs {
                locks.extend(footprint.needs.iter().filter_map(|need| held.meeting(need)));
            }
        }
        Batch { locks, commands, lines, ..batch }
    }

    fn pending(&self) -> impl Iterator<Item = &Pending> {
        self.waiters.iter().flat_map(|(waiter, taken)| waiter.pending.iter().take(*taken))
    }

    /// An order's width is unknown until its first load, and such orders get `spare_lines`.
    pub fn scope(&self, spare_lines: usize) -> Scope {
        let mut scope = Scope { max_order_lines: self.lines + spare_lines, ..Scope::default() };
        self.pending()
            .flat_map(|pending| &pending.footprint.reads)
            .for_each(|read| scope.add(read));
        scope
    }

    pub fn runs(&self) -> impl Iterator<Item = impl Iterator<Item = &Command>> {
        let waiters = self.waiters.iter();
        waiters.map(|(waiter, taken)| waiter.pending.iter().take(*taken).map(|p| &p.command))
    }

    /// Hands each waiter its own verdicts.
    pub fn share_out(
        self,
        verdicts: Vec<Verdict>,
        settle: impl Fn(&mut Waiter<R>, &mut dyn Iterator<Item = Verdict>),
    ) -> impl Iterator<Item = Waiter<R>> {
        let mut verdicts = verdicts.into_iter();
        self.waiters.into_iter().map(move |(mut waiter, taken)| {
            settle(&mut waiter, &mut verdicts.by_ref().take(taken));
            waiter
        })
    }

    pub fn into_waiters(self) -> impl Iterator<Item = Waiter<R>> {
        self.waiters.into_iter().map(|(waiter, _)| waiter)
    }
}
