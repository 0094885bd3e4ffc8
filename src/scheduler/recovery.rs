//! What becomes of a batch of which nothing was written.

use std::time::Duration;

use rand::Rng;

use super::{
    batch::Batch,
    context::Context,
    messages::{Failure, Fault, Note, TrackId},
};
use crate::domain::Wait;

const MAX_BACKOFF: Duration = Duration::from_millis(5);
const PAUSE_WHEN_BUSY: Duration = Duration::from_millis(200);
/// Waits that are closer together than this are one stall.
const SAME_STALL: Duration = Duration::from_secs(5);

/// How the track goes on.
pub(super) struct Retry {
    pub after: Duration,
    pub max_lines: Option<usize>,
}

pub(super) fn recover<R>(
    track: TrackId,
    batch: Batch<R>,
    fault: Fault,
    cx: &mut Context<R>,
) -> Retry {
    let alone = batch.commands == 1;
    let half = (batch.lines / 2).max(1);
    let mut halve = cx.now >= batch.started + cx.limits.lease;
    let mut after = Duration::ZERO;
    let mut waiters = batch.waiters;
    match fault {
        Fault::Conflict => {
            cx.note(Note::Conflict);
            // Two instances on different locks would otherwise keep colliding in step.
            after = cx.random.random_range(Duration::ZERO..MAX_BACKOFF);
        }
        Fault::RowsLocked(rows) => cx.found_locked.extend(rows),
        // Halving finds the command at fault, on a track where each wait holds up no sale.
        Fault::Busy(cause) => {
            if cx.last_busy.replace(cx.now).is_none_or(|last| last + SAME_STALL < cx.now) {
                cx.note(Note::Busy(cause));
            }
            halve |= track.is_slow();
            waiters.iter_mut().for_each(|waiter| waiter.suspect = true);
            if alone && track.is_slow() {
                waiters[0].wait = Wait::Pause(PAUSE_WHEN_BUSY);
            }
        }
        Fault::Rejected(cause) if alone => {
            cx.note(Note::Rejected(cause));
            waiters[0].fail_first(Failure::Rejected);
        }
        Fault::Rejected(_) => halve = true,
        Fault::Unavailable | Fault::Unanswered => {
            waiters.iter_mut().for_each(|waiter| waiter.fail(&Failure::Unavailable));
        }
    }
    cx.loose.extend(waiters);
    Retry { after, max_lines: halve.then_some(half) }
}
