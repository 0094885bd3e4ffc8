//! What `decide` makes of a batch.

use std::time::Duration;

use super::{Chore, Footprint, Refusal, Reply, Writes};

pub struct Plan {
    /// One for each command, in order.
    pub verdicts: Vec<Verdict>,
    pub writes: Writes,
}

#[derive(Debug)]
pub enum Verdict {
    Answer {
        answer: Result<Reply, Refusal>,
        /// It stands or falls with the commit. Any other answer can be decided again.
        in_commit: bool,
    },
    /// It changed nothing, and must be decided again.
    Again { footprint: Footprint, wait: Wait },
}

#[derive(Debug, Default)]
pub enum Wait {
    #[default]
    No,
    /// Until any of these is done.
    For(Vec<Chore>),
    Pause(Duration),
}
