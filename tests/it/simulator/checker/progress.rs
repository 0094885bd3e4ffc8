//! Nobody waits for another SKU's row, and nothing waits at all once the faults have stopped.

use std::collections::BTreeSet;

use super::{
    Breach::{HeldUp, Stuck},
    Checker,
    books::Books,
    history::{
        Act, Ask, Call, Change, Entry, Lines, MS, Micros, Name, Outcome, Purchase, SECOND, Status,
        Thing, Wanted,
    },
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
                    || self.skus_of(call, books).contains(stalled)
                    || self.needs_a_stalled_hold(call, stalled, books)
                    || self.needs_a_stalled_wave(call, stalled, books)
                    || self.awaits_a_seal(call)
            };
            let in_time = request.iter().all(served) || request.iter().any(excused);
            self.require(in_time, HeldUp, "not served in time", request);
        }
    }

    /// A job asks to be turned away rather than wait, so it is judged by what becomes of its subject.
    fn was_swept(&self, call: &Call) -> bool {
        let (Ask::Order(subject, _) | Ask::ReleaseIfDue(subject)) = &call.ask else { return false };
        call.is_from_job
            && self.steps.iter().any(|(change, commit)| {
                matches!(change, Change::Became(id, _) | Change::Released(id) if id == subject)
                    && (call.sent..=call.sent + PROMPT).contains(&commit.landed)
            })
    }

    /// A lapsed hold refuses nobody, yet cannot expire while a row of one of its SKUs is locked.
    fn needs_a_stalled_hold(&self, call: &Call, stalled: &Name, books: &Books) -> bool {
        let skus = self.skus_of(call, books);
        let buyers = self.buyers_of(call, books);
        self.steps.iter().any(|(change, commit)| {
            let Change::Became(id, _) = change else { return false };
            let has = self.reached(&self.all_lines(id));
            commit.landed >= call.sent
                && has.contains(stalled)
                && self.first_lapse(id) <= call.ended.min(commit.landed)
                && (!has.is_disjoint(&skus) || !buyers.is_disjoint(&self.all_buyers(id)))
        })
    }

    /// Likewise, a wave that is due is released before its guests or its SKUs' buyers are refused.
    fn needs_a_stalled_wave(&self, call: &Call, stalled: &Name, books: &Books) -> bool {
        let skus = self.skus_of(call, books);
        let guest_of = match &call.ask {
            Ask::Buy(purchase) => purchase.allocation.as_ref(),
            Ask::Order(id, _) => books.orders.get(id).and_then(|order| order.allocation.as_ref()),
            _ => None,
        };
        self.steps.iter().any(|(change, _)| {
            let (Change::Allocated(name, _, Some(at)) | Change::Reallocated(name, _, Some(at))) =
                change
            else {
                return false;
            };
            let has = self.reached(&self.all_lines(name));
            *at <= call.ended
                && has.contains(stalled)
                && (!has.is_disjoint(&skus) || guest_of == Some(name))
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
                    outcome.is_verdict() || call.is_from_job || call.sent < self.history.calm_from
                }
            };
            self.require(ended, Stuck, "no verdict", call);
        }
        for order in books.orders.values() {
            let is_held = matches!(order.status, Status::HeldUntil(_));
            self.require(!is_held, Stuck, "it never expired", order);
        }
        for name in books.waves.keys() {
            self.require(
                !books.is_due(name, self.history.ends),
                Stuck,
                "it was never released",
                name,
            );
        }
        let busy = self.history.busy_at_end;
        self.require(busy == 0, Stuck, "instances that never came to rest", busy);
    }

    fn skus_of(&self, call: &Call, books: &Books) -> BTreeSet<Name> {
        let one = |sku: &Name| vec![(sku.clone(), 1)];
        let lines = match &call.ask {
            Ask::Buy(purchase) => purchase.lines.clone(),
            Ask::Order(name, Act::Amend(lines) | Act::Exchange { lines: Some(lines), .. })
            | Ask::ChangeAllocation { name, remaining: lines, .. }
            | Ask::ChangeEntry(name, Wanted::Choices(lines)) => {
                [self.all_lines(name), lines.clone()].concat()
            }
            Ask::ChangeEntry(id, Wanted::Single(Some(sku), _)) => {
                [self.all_lines(id), one(sku)].concat()
            }
            Ask::Order(name, _)
            | Ask::ChangeEntry(name, _)
            | Ask::Release(name)
            | Ask::ReleaseIfDue(name)
            | Ask::Delete(Thing::Allocation(name)) => self.all_lines(name),
            Ask::Leave(id) => {
                let offer = books.entry(id).and_then(|entry| entry.offer.as_ref());
                offer.into_iter().chain([id]).flat_map(|it| self.all_lines(it)).collect()
            }
            Ask::Adjust { counts, .. } => counts.iter().flat_map(|(sku, _)| one(sku)).collect(),
            Ask::SetSku(sku, uses) => [one(sku), uses.clone()].concat(),
            Ask::Delete(Thing::Sku(sku)) => one(sku),
            Ask::Allocate(_, lines, _) | Ask::Join { choices: lines, .. } => lines.clone(),
            Ask::SetSale(sale) if self.may_reopen(sale, call) => self.all_parts(sale),
            Ask::SetSale(_)
            | Ask::CancelSale(_)
            | Ask::Delete(Thing::Sale(_))
            | Ask::GiveValue
            | Ask::Step => Vec::new(),
        };
        self.reached(&lines)
    }

    /// If so, it writes the parts of the sale's bundles.
    fn may_reopen(&self, sale: &Name, call: &Call) -> bool {
        self.steps.iter().any(|(change, commit)| {
            commit.landed <= call.ended
                && matches!(change, Change::Sale(it, rules) if it == sale && rules.has_ended(call.ended))
        })
    }

    /// Of every bundle that has been in the sale.
    fn all_parts(&self, sale: &Name) -> Lines {
        let mut parts = Lines::new();
        for (change, _) in &self.steps {
            if let Change::NewSku { sku, listed, .. } | Change::Sku(sku, listed) = change
                && listed.sale.as_ref() == Some(sale)
            {
                let reached = self.reached(&vec![(sku.clone(), 1)]);
                parts.extend(reached.into_iter().filter(|it| it != sku).map(|part| (part, 1)));
            }
        }
        parts
    }

    fn buyers_of(&self, call: &Call, books: &Books) -> BTreeSet<Name> {
        match &call.ask {
            Ask::Buy(purchase) => purchase.buyer.iter().cloned().collect(),
            Ask::Order(_, Act::Exchange { buyer: Some(buyer), .. }) | Ask::Join { buyer, .. } => {
                BTreeSet::from([buyer.clone()])
            }
            Ask::Order(id, _) => self.all_buyers(id),
            Ask::ChangeEntry(id, _) | Ask::Leave(id) => {
                books.entry(id).iter().map(|entry| entry.buyer.clone()).collect()
            }
            _ => BTreeSet::new(),
        }
    }

    fn all_buyers(&self, order: &Name) -> BTreeSet<Name> {
        let buyers = self.steps.iter().filter_map(|(change, _)| match change {
            Change::Made { id, purchase, .. } if id == order => purchase.buyer.clone(),
            Change::Exchanged { id, buyer, .. } if id == order => buyer.clone(),
            _ => None,
        });
        buyers.collect()
    }

    /// Every line that an order, an entry or an allocation has had.
    fn all_lines(&self, owner: &Name) -> Lines {
        let carts = self.steps.iter().filter_map(|(change, _)| match change {
            Change::Made { id, purchase: Purchase { lines, .. }, .. }
            | Change::Amended(id, lines)
            | Change::Exchanged { id, lines, .. }
            | Change::Joined(Entry { id, choices: lines, .. })
            | Change::Wants(id, lines)
            | Change::Allocated(id, lines, _)
            | Change::Reallocated(id, lines, _) => (id == owner).then_some(lines),
            _ => None,
        });
        carts.flatten().cloned().collect()
    }

    /// The SKUs of `lines`, and every part that a SKU of such a name has had.
    fn reached(&self, lines: &Lines) -> BTreeSet<Name> {
        let parts = self.steps.iter().filter_map(|(change, _)| match change {
            Change::NewSku { sku, terms, .. } if lines.iter().any(|(it, _)| it == sku) => {
                Some(&terms.uses)
            }
            _ => None,
        });
        parts.flatten().chain(lines).map(|(sku, _)| sku.clone()).collect()
    }
}
