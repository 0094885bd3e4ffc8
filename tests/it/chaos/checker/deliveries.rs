//! The webhook endpoint against the feed.

use std::collections::HashSet;

use serde_json::Value;

use super::{Breach::Undelivered, Checker, clearances::is_of_a_clearance, group};
use crate::chaos::endpoint::Arrival;

impl Checker<'_> {
    /// As a shop would, it ignores a delivery whose id it has taken before.
    pub(super) fn every_event_is_delivered_in_order(&mut self) {
        let arrivals = &self.books.deliveries;
        for (id, tries) in group(arrivals, |it| Some(&it.id)) {
            let is_same = tries.iter().all(|it| it.events == tries[0].events);
            self.require(is_same, Undelivered, "a retry with another body", id);
            self.require(tries.iter().all(|it| it.is_signed), Undelivered, "a bad signature", id);
        }
        let mut seen = HashSet::new();
        let taken = arrivals.iter().filter(|it| it.was_taken && seen.insert(identity(it)));
        let taken: Vec<&Value> = taken.flat_map(|it| &it.events).collect();
        let feed = Vec::from_iter(self.events().map(|(_, event)| event));
        let differs =
            feed.iter().zip(&taken).find(|(read, delivered)| erased(read) != erased(delivered));
        self.require(differs.is_none(), Undelivered, "not the feed's next event", differs);
        self.require(
            taken.len() >= feed.len(),
            Undelivered,
            "too few events",
            (taken.len(), feed.len()),
        );
    }
}

/// An erasure changes a body, and so its id. A shop then knows the delivery by its events.
fn identity(arrival: &Arrival) -> String {
    if arrival.events.iter().any(is_of_a_clearance) {
        Value::from_iter(arrival.events.iter().map(|event| event["id"].clone())).to_string()
    } else {
        arrival.id.clone()
    }
}

/// Only clearances erase buyers.
fn erased(event: &Value) -> Value {
    let mut event = event.clone();
    if is_of_a_clearance(&event) {
        event["buyer"].take();
    }
    event
}
