//! Whose keys made the events of a commit.

use std::ops::Range;

use crate::domain::Actor;

/// Runs of events, by their places. A crowd's purchases through one key are one run.
#[derive(Clone, Debug, Default)]
pub struct Actors(Vec<(Range<usize>, Actor)>);

impl Actors {
    pub fn add(&mut self, places: Range<usize>, actor: Actor) {
        match self.0.last_mut() {
            _ if places.is_empty() => {}
            Some((run, last)) if run.end == places.start && *last == actor => run.end = places.end,
            _ => self.0.push((places, actor)),
        }
    }

    /// Nothing if no event has one, a single name if all have the same, and else one for each event.
    pub fn listed(&self, events: usize) -> Vec<Option<&Actor>> {
        match self.0.as_slice() {
            [] => Vec::new(),
            [(run, actor)] if run.len() == events => vec![Some(actor)],
            runs => {
                let mut each = vec![None; events];
                for (run, actor) in runs {
                    each[run.clone()].fill(Some(actor));
                }
                each
            }
        }
    }
}
