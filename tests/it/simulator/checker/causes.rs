//! Changes are held against the calls that asked for them.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Breach::{Doubled, LandedAfterRefusal, Lost, OutOfOrder},
    Checker,
    history::{Act, Ask, Call, Change, Name, Outcome, Status},
};

/// What both a call and its change can be known by.
type Effect<'a> = (&'static str, &'a Name);

fn asked_for(ask: &Ask) -> Option<Effect<'_>> {
    Some(match ask {
        Ask::Buy { reference, .. } => ("purchase", reference),
        Ask::Adjust { reason, .. } => ("adjustment", reason),
        Ask::Order(id, Act::Confirm) => ("confirm", id),
        Ask::Order(id, Act::Cancel) => ("cancel", id),
        Ask::Order(id, Act::Extend(_)) => ("extension", id),
        Ask::Order(id, Act::Return(_)) => ("return", id),
        Ask::Order(_, Act::Expire) => return None,
        Ask::SetSku(sku) => ("SKU", sku),
        Ask::SetSale(sale) => ("sale", sale),
    })
}

fn done_by(change: &Change) -> Option<Effect<'_>> {
    Some(match change {
        Change::Made { reference, .. } => ("purchase", reference),
        Change::Adjusted { reason, .. } => ("adjustment", reason),
        Change::Became(id, Status::Confirmed) => ("confirm", id),
        Change::Became(id, Status::Cancelled) => ("cancel", id),
        Change::Became(id, Status::HeldUntil(_)) => ("extension", id),
        Change::Returned(id, _) => ("return", id),
        Change::Became(_, Status::Expired) => return None,
        Change::Sku { sku, .. } => ("SKU", sku),
        Change::Sale(sale, _) => ("sale", sale),
    })
}

/// Other commands succeed without a change if things are already as they ask.
fn always_changes(ask: &Ask) -> bool {
    matches!(ask, Ask::Buy { .. } | Ask::Adjust { .. } | Ask::Order(_, Act::Return(Some(_))))
}

#[derive(Debug, Default)]
struct Tally {
    done: usize,
    /// The intents that must be among those done, and those that may be.
    surely: BTreeSet<usize>,
    perhaps: BTreeSet<usize>,
}

impl Checker<'_> {
    pub(super) fn nothing_is_done_unasked_or_twice(&mut self) {
        let mut tallies = BTreeMap::<Effect, Tally>::new();
        for effect in self.steps.iter().filter_map(|(change, _)| done_by(change)) {
            tallies.entry(effect).or_default().done += 1;
        }
        let mut intent_of_key = BTreeMap::new();
        for call in self.history.calls.iter().filter(|call| call.outcome.may_have_written()) {
            let Some(effect) = asked_for(&call.ask) else { continue };
            let tally = tallies.entry(effect).or_default();
            tally.perhaps.insert(call.intent);
            if call.outcome.is_success() && always_changes(&call.ask) {
                tally.surely.insert(call.intent);
            }
            if let (Some(key), Ask::Buy { .. }, 1..) = (call.key, &call.ask, tally.done) {
                let first = *intent_of_key.entry(key).or_insert(call.intent);
                self.require(first == call.intent, Doubled, "its key made two orders", call);
            }
        }
        for (effect, tally) in &tallies {
            self.require(tally.done >= tally.surely.len(), Lost, "too few", (effect, tally));
            self.require(tally.done <= tally.perhaps.len(), Doubled, "too many", (effect, tally));
        }
    }

    /// A shop whose earlier attempts have all ended takes a refusal as final, and refunds the buyer.
    pub(super) fn no_order_lands_after_its_refusal(&mut self) {
        let mut attempts = BTreeMap::<&Name, Vec<&Call>>::new();
        for call in self.history.calls.iter().filter(|call| call.key.is_some()) {
            if let Ask::Buy { reference, .. } = &call.ask {
                attempts.entry(reference).or_default().push(call);
            }
        }
        for (change, commit) in self.steps.clone() {
            let Change::Made { reference, .. } = change else { continue };
            let calls = || attempts.get(reference).into_iter().flatten();
            let causes =
                calls().filter(|c| c.sent <= commit.landed && c.outcome.may_have_written());
            let Some(last_ended) = causes.map(|call| call.ended).max() else { continue };
            for call in calls().filter(|call| matches!(call.outcome, Outcome::Refused(_))) {
                let was_final = last_ended <= call.sent && call.ended < commit.landed;
                self.require(!was_final, LandedAfterRefusal, "refused", (call, commit));
            }
        }
    }

    pub(super) fn requests_keep_their_order(&mut self) {
        let made = self.steps.iter().enumerate().filter_map(|(place, (change, _))| {
            if let Change::Made { id, .. } = change { Some((id, place)) } else { None }
        });
        let (places, mut last) = (BTreeMap::from_iter(made), BTreeMap::new());
        for call in &self.history.calls {
            if let Outcome::Order { order, replayed: false } = &call.outcome
                && let Ask::Buy { .. } = call.ask
                && let Some(place) = places.get(&order.id)
            {
                let in_order = last.insert(call.request, place) < Some(place);
                self.require(in_order, OutOfOrder, "it passed an earlier order", call);
            }
        }
    }
}
