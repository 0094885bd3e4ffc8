//! The waiters that share one load and one commit.

use std::collections::BTreeSet;

use super::{
    messages::Moment,
    waiter::{Pending, Waiter},
};
use crate::domain::{Command, HeldLocks, LockKey, Need, Scope, Verdict};

pub(super) struct Batch<R> {
    pub waiters: Vec<Waiter<R>>,
    pub locks: BTreeSet<LockKey>,
    pub started: Moment,
    pub commands: usize,
    pub lines: usize,
}

impl<R> Batch<R> {
    pub fn new(waiters: Vec<Waiter<R>>, held: &HeldLocks, now: Moment) -> Self {
        let mut locks = BTreeSet::new();
        let mut commands = 0;
        let mut lines = 0;
        let mut previous: &[Need] = &[];
        for Pending { footprint, .. } in waiters.iter().flat_map(Waiter::batched) {
            commands += 1;
            lines += footprint.lines;
            if std::mem::replace(&mut previous, &footprint.needs) != footprint.needs {
                locks.extend(footprint.needs.iter().filter_map(|need| held.meeting(need)));
            }
        }
        Batch { waiters, locks, started: now, commands, lines }
    }

    /// An order's width is unknown until its first load, and such orders get `spare_lines`.
    pub fn scope(&self, spare_lines: usize) -> Scope {
        let mut scope = Scope { max_order_lines: self.lines + spare_lines, ..Scope::default() };
        let pending = self.waiters.iter().flat_map(Waiter::batched);
        pending.flat_map(|pending| &pending.footprint.reads).for_each(|read| scope.add(read));
        scope
    }

    pub fn runs(&self) -> impl Iterator<Item = impl Iterator<Item = &Command>> {
        self.waiters.iter().map(|waiter| waiter.batched().map(|pending| &pending.command))
    }

    /// Hands each waiter its own verdicts.
    pub fn share_out(
        self,
        verdicts: Vec<Verdict>,
        give: impl Fn(&mut Waiter<R>, &mut dyn Iterator<Item = Verdict>),
    ) -> impl Iterator<Item = Waiter<R>> {
        let mut verdicts = verdicts.into_iter();
        self.waiters.into_iter().map(move |mut waiter| {
            let mut own = verdicts.by_ref().take(waiter.in_batch);
            give(&mut waiter, &mut own);
            waiter
        })
    }
}
