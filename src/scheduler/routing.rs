//! Where a waiter goes next: to its caller, to a track, or aside until something changes.

use std::{mem, time::Duration};

use super::{
    Scheduler,
    locked_rows::STALL,
    messages::{Failure, Standing, TrackId},
    waiter::{Origin, Waiter},
};
use crate::domain::{Chore, Wait};

/// A chore that succeeds wakes its waiters at once. This is for one that does not.
const CHORE_RETRY: Duration = Duration::from_millis(500);

impl<R> Scheduler<R> {
    pub(super) fn route(&mut self, mut waiter: Waiter<R>) {
        let now = self.cx.now;
        if waiter.standing.deadline <= now {
            waiter.fail(&Failure::Overloaded);
        }
        if waiter.pending.is_empty() {
            return self.finish(waiter);
        }
        match mem::take(&mut waiter.wait) {
            Wait::NextRound if self.is_blocked(&mut waiter) => self.set_aside(waiter),
            Wait::NextRound => self.enqueue(waiter.writes(), waiter),
            Wait::Pause(pause) => self.parked.push((now + pause, waiter)),
            Wait::For(chores) => {
                chores.into_iter().for_each(|chore| self.begin_chore(chore, waiter.standing));
                self.parked.push((now + CHORE_RETRY, waiter));
            }
        }
    }

    pub(super) fn enqueue(&mut self, writes: bool, waiter: Waiter<R>) {
        let track = match (writes, waiter.is_slow(self.cx.limits.wide_lines)) {
            (true, false) => TrackId::Write,
            (true, true) => TrackId::SlowWrite,
            (false, false) => TrackId::Read,
            (false, true) => TrackId::SlowRead,
        };
        self.tracks[track as usize].queue.push(waiter);
    }

    /// Its locks were only a guess: a replay or a refusal needs none, and need not wait.
    pub(super) fn try_without_locks(&mut self, mut waiter: Waiter<R>) {
        waiter.pending.iter_mut().for_each(|pending| pending.footprint.needs.clear());
        self.enqueue(false, waiter);
    }

    fn is_blocked(&self, waiter: &mut Waiter<R>) -> bool {
        !waiter.pending.iter_mut().all(|pending| pending.footprint.avoid(&self.locked.rows))
    }

    fn set_aside(&mut self, mut waiter: Waiter<R>) {
        let now = self.cx.now;
        let give_up_at = waiter.arrived + STALL;
        if !waiter.must_write() {
            self.try_without_locks(waiter);
        } else if !waiter.standing.patient {
            waiter.fail(&Failure::Overloaded);
            self.finish(waiter);
        } else if waiter.pending.len() == 1 {
            self.parked.push((waiter.standing.deadline, waiter));
        } else if now < give_up_at {
            self.parked.push((give_up_at, waiter));
        } else {
            // The commands behind a blocked one cannot pass it, and would all fail with it.
            let locked = &self.locked.rows;
            waiter
                .answer_where(|p| (!p.footprint.avoid(locked)).then_some(Err(Failure::Overloaded)));
            self.cx.loose.push(waiter);
        }
    }

    fn begin_chore(&mut self, chore: Chore, standing: Standing) {
        if self.chores.insert(chore.clone()) {
            let commands = vec![chore.clone().into()];
            let standing = Standing { places: 0, ..standing };
            let now = self.cx.now;
            let hints = &self.cx.hints;
            self.cx.loose.push(Waiter::new(Origin::Chore(chore), commands, standing, now, hints));
        }
    }

    fn finish(&mut self, waiter: Waiter<R>) {
        match waiter.into_answers() {
            (Origin::Caller(reply), answers) => self.answers.push((reply, answers)),
            (Origin::Chore(chore), answers) => {
                self.chores.remove(&chore);
                if answers[0].is_ok() {
                    self.wake_parked();
                }
            }
        }
    }

    /// One that is still blocked is parked again, at no cost to Postgres.
    pub(super) fn wake_parked(&mut self) {
        self.cx.loose.extend(self.parked.drain(..).map(|(_, waiter)| waiter));
    }
}
