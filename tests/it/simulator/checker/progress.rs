//! Nobody waits for another SKU's row, and nothing waits at all once the faults have stopped.

use std::collections::BTreeSet;

use super::{
    Breach::{HeldUp, Stuck},
    Checker,
    books::Books,
    history::{Act, Ask, Call, Change, Entry, Lines, MS, Micros, Name, Outcome, SECOND, Status},
};

/// Rows stay locked for longer than this.
const PROMPT: Micros = SECOND;
/// Enough for the chore that seals a sale, and a second look.
const SEALING: Micros = 200 * MS;

impl Checker<'_> {
    pub(super) fn bystanders_are_served(&mut self, books: &Books) {
        let Some(stalled) = &self.history.stalled_sku else { return };
        // A command cannot pass an earlier one of its request, so they are judged together.
        for request in self.history.calls.chunk_by(|a, b| a.request == b.request) {
            let served = |call: &Call| {
                call.outcome.is_verdict() && call.ended <= call.sent + PROMPT
                    || self.was_swept(call)
            };
            let excused = |call: &Call| {
                // A list is served in one order, so its offers wait for all of its SKUs.
                call.ask == Ask::Step
                    || self.touches(call, books).0.contains(stalled)
                    || self.needs_a_stalled_hold(call, stalled, books)
                    || self.awaits_a_seal(call)
            };
            let in_time = request.iter().all(served) || request.iter().any(excused);
            self.require(in_time, HeldUp, "not served in time", request);
        }
    }

    /// The sweeper asks to be turned away rather than wait, so it is judged by what becomes of the hold.
    fn was_swept(&self, call: &Call) -> bool {
        let Ask::Order(order, Act::Expire) = &call.ask else { return false };
        self.steps.iter().any(|(change, commit)| {
            matches!(change, Change::Became(id, _) if id == order)
                && (call.sent..=call.sent + PROMPT).contains(&commit.landed)
        })
    }

    /// A lapsed hold refuses nobody, yet cannot expire while a row of one of its SKUs is locked.
    fn needs_a_stalled_hold(&self, call: &Call, stalled: &Name, books: &Books) -> bool {
        let (skus, buyer) = self.touches(call, books);
        self.steps.iter().any(|(change, commit)| {
            let Change::Became(id, _) = change else { return false };
            let Some(hold) = books.orders.get(id) else { return false };
            let has = reached(&self.all_lines(id), books);
            commit.landed >= call.sent
                && has.contains(stalled)
                && self.first_lapse(id) <= call.ended.min(commit.landed)
                && (!has.is_disjoint(&skus) || buyer.is_some() && buyer == hold.buyer)
        })
    }

    fn first_lapse(&self, order: &Name) -> Micros {
        let lapse = self.steps.iter().find_map(|(change, _)| match change {
            Change::Made { id, status: Status::HeldUntil(end), .. } if id == order => Some(*end),
            _ => None,
        });
        lapse.unwrap_or(Micros::MAX)
    }

    /// A keyed request is not told that a sale has ended until a lease after its end.
    fn awaits_a_seal(&self, call: &Call) -> bool {
        let ends = call.sent - self.history.lease - SEALING..=call.ended;
        let ends_then = |change: &Change| matches!(change, Change::Sale(_, rules) if rules.ends.is_some_and(|at| ends.contains(&at)));
        call.key.is_some() && self.steps.iter().any(|(change, _)| ends_then(change))
    }

    pub(super) fn all_work_ends(&mut self, books: &Books) {
        for call in &self.history.calls {
            let ended = match &call.outcome {
                Outcome::Unanswered | Outcome::Rejected => false,
                outcome => {
                    outcome.is_verdict() || call.is_from_job() || call.sent < self.history.calm_from
                }
            };
            self.require(ended, Stuck, "no verdict", call);
        }
        for order in books.orders.values() {
            let is_held = matches!(order.status, Status::HeldUntil(_));
            self.require(!is_held, Stuck, "it never expired", order);
        }
        let busy = self.history.busy_at_end;
        self.require(busy == 0, Stuck, "instances that never came to rest", busy);
    }

    /// The SKUs and the buyer of a call.
    fn touches(&self, call: &Call, books: &Books) -> (BTreeSet<Name>, Option<Name>) {
        let (lines, buyer) = match &call.ask {
            Ask::Buy(purchase) => (purchase.lines.clone(), purchase.buyer.clone()),
            Ask::Order(id, act) => {
                let asked = if let Act::Amend(lines) = act { lines.clone() } else { Vec::new() };
                let buyer = books.orders.get(id).and_then(|order| order.buyer.clone());
                ([self.all_lines(id), asked].concat(), buyer)
            }
            Ask::Adjust { counts, .. } => {
                (counts.iter().map(|(sku, _)| (sku.clone(), 1)).collect(), None)
            }
            Ask::SetSku(sku, uses) => ([vec![(sku.clone(), 1)], uses.clone()].concat(), None),
            Ask::Allocate(_, lines) => (lines.clone(), None),
            Ask::Release(name) => (books.allocations.get(name).cloned().unwrap_or_default(), None),
            Ask::Join { buyer, line, .. } => (vec![line.clone()], Some(buyer.clone())),
            Ask::ChangeEntry(id, ..) | Ask::Leave(id) => {
                let Some(entry) = books.entry(id) else { return Default::default() };
                let asked =
                    if let Ask::ChangeEntry(_, sku, _) = &call.ask { sku.clone() } else { None };
                let offered = entry.offer.iter().flat_map(|order| self.all_lines(order));
                let lines =
                    self.all_lines(id).into_iter().chain(offered).chain(asked.map(|sku| (sku, 1)));
                (lines.collect(), Some(entry.buyer.clone()))
            }
            Ask::SetSale(_) | Ask::GiveValue | Ask::Step => (Vec::new(), None),
        };
        (reached(&lines, books), buyer)
    }

    /// Every line that an order or an entry has had.
    fn all_lines(&self, owner: &Name) -> Lines {
        let carts = self.steps.iter().filter_map(|(change, _)| match change {
            Change::Made { id, purchase, .. } if id == owner => Some(&purchase.lines[..]),
            Change::Amended(id, lines) if id == owner => Some(lines),
            Change::Joined(Entry { id, line, .. }) | Change::Wants(id, line) if id == owner => {
                Some(std::slice::from_ref(line))
            }
            _ => None,
        });
        carts.flatten().cloned().collect()
    }
}

fn reached(lines: &Lines, books: &Books) -> BTreeSet<Name> {
    books.reached(&books.lines(lines, &None))
}
