//! The regular look at all who wait: deadlines, stalls, and the room that stalled commands take.

use std::time::Duration;

use super::{
    Scheduler,
    locked_rows::STALL,
    locks::STUCK,
    messages::{Failure, Note},
    waiter::Waiter,
};

pub(super) const PERIOD: Duration = Duration::from_millis(10);
/// Longer than a healthy round, or a wait for another instance's.
const SLOW: Duration = Duration::from_millis(100);

impl<R> Scheduler<R> {
    pub(super) fn patrol(&mut self) {
        let now = self.cx.now;
        let limits = self.cx.limits;
        // Else a crowd for one stalled SKU would fill the queue, and shut out every other.
        let mut room = limits.stalled_places;
        let mut has_no_room = |waiter: &Waiter<R>| {
            let lane = waiter.standing.lane as usize;
            let places = waiter.standing.places.min(limits.stalled_places[lane]);
            let left = room[lane].checked_sub(places);
            room[lane] = left.unwrap_or(0);
            left.is_none()
        };
        let is_late = |waiter: &Waiter<R>| waiter.standing.deadline <= now;

        let due = self.parked.extract_if(.., |(until, waiter)| *until <= now || is_late(waiter));
        self.cx.loose.extend(due.map(|(_, waiter)| waiter));
        let crowded_out = self.parked.extract_if(.., |(_, waiter)| has_no_room(waiter));
        let mut turned_away = Vec::from_iter(crowded_out.map(|(_, waiter)| waiter));
        let mut to_try_unlocked = Vec::new();

        for track in &mut self.tracks {
            let is_held_up = track.busy_since().is_some_and(|since| since + SLOW <= now);
            let lacks_lock = |waiter: &Waiter<R>, time| {
                waiter.needs().any(|needs| track.locks.lacks_for(needs, time, now))
            };
            turned_away.extend(track.queue.extract(|waiter| {
                let stuck = lacks_lock(waiter, STUCK);
                let stalled = stuck || track.id.is_slow();
                is_late(waiter)
                    || stuck && waiter.must_write() && !waiter.standing.patient
                    || stalled && has_no_room(waiter)
            }));
            to_try_unlocked.extend(track.queue.extract(|waiter| {
                !waiter.must_write() && (is_held_up || lacks_lock(waiter, SLOW)) && waiter.writes()
            }));
            let stalled = track.locks.newly_stalled(STALL, now);
            if !stalled.is_empty() {
                self.cx.note(Note::LocksStalled(stalled));
            }
        }
        to_try_unlocked.into_iter().for_each(|waiter| self.try_without_locks(waiter));
        turned_away.iter_mut().for_each(|waiter| waiter.fail(&Failure::Overloaded));
        self.cx.loose.extend(turned_away);
    }
}
