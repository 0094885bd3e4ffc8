//! The way back to a caller.

use tokio::sync::{OwnedSemaphorePermit, oneshot};

use crate::scheduler::Answer;

pub(super) struct Ticket {
    caller: oneshot::Sender<Vec<Answer>>,
    places: OwnedSemaphorePermit,
}

impl Ticket {
    pub fn new(places: OwnedSemaphorePermit) -> (Ticket, oneshot::Receiver<Vec<Answer>>) {
        let (caller, answers) = oneshot::channel();
        (Ticket { caller, places }, answers)
    }

    pub fn deliver(self, answers: Vec<Answer>) {
        // First, so that a caller who comes straight back finds the room.
        drop(self.places);
        _ = self.caller.send(answers);
    }
}
