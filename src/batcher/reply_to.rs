//! The way back to a caller.

use tokio::sync::{OwnedSemaphorePermit, oneshot};

use crate::scheduler::Answer;

pub(super) struct ReplyTo {
    pub caller: oneshot::Sender<Vec<Answer>>,
    pub places: Places,
}

pub(super) struct Places {
    pub in_lane: OwnedSemaphorePermit,
    /// The same places again, in the part of the lane that requests of many orders may take.
    pub _in_share: Option<OwnedSemaphorePermit>,
}

impl ReplyTo {
    pub fn deliver(self, answers: Vec<Answer>) {
        // First, so that a caller who comes straight back finds the room.
        drop(self.places);
        _ = self.caller.send(answers);
    }
}
