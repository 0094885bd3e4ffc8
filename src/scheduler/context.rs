//! What the tracks share, and where they leave their results.

use rand::rngs::StdRng;

use super::{
    messages::{Limits, Moment, Note, Output},
    waiter::Waiter,
};
use crate::domain::{Hints, Outdated, Row};

pub(super) struct Context<R> {
    pub limits: Limits,
    pub now: Moment,
    pub random: StdRng,
    pub hints: Hints,
    pub outputs: Vec<Output<R>>,
    /// Waiters that are on no track: to be answered, parked or queued.
    pub loose: Vec<Waiter<R>>,
    /// By the commits whose waiters are in `loose`.
    pub outdated: Outdated,
    /// Rows that a commit has just found locked.
    pub found_locked: Vec<Row>,
    pub last_busy: Option<Moment>,
}

impl<R> Context<R> {
    pub fn new(limits: Limits, random: StdRng) -> Self {
        Context {
            limits,
            now: Moment::ZERO,
            random,
            hints: Hints::default(),
            outputs: Vec::new(),
            loose: Vec::new(),
            outdated: Outdated::default(),
            found_locked: Vec::new(),
            last_busy: None,
        }
    }

    pub fn note(&mut self, note: Note) {
        self.outputs.push(Output::Note(note));
    }
}
