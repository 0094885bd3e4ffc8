//! Each change must be allowed by all that was stored before it, whatever its instance had seen.

use std::collections::BTreeSet;

use super::{
    Breach::{Forbidden, OverLimit, Oversold, Unbalanced},
    Checker,
    allowed::is_allowed,
    books::{BEFORE_ANY_LAPSE, Books, beyond, counted, keeps_just, less_returns, units_of},
    history::{Act, Ask, Change, Commit, Count, Lines, Name, Order, Status, Thing},
    waitlists::taking,
};

impl Checker<'_> {
    /// Returns the books as they end.
    pub(super) fn every_commit_keeps_the_rules(&mut self) -> Books {
        let mut books = Books::default();
        for commit in &self.history.commits {
            for change in &commit.changes {
                let allowed = is_allowed(change, &books, commit);
                self.require(allowed, Forbidden, "not allowed then", (change, commit));
                self.it_is_fair(change, &books, commit);
                self.no_missing_unit_is_sold(change, &books, commit);
                self.it_is_the_count_that_was_asked_for(change, &books);
                self.it_is_a_change_that_was_asked_for(change, &books, commit);
                let taker = taker(change, &books);
                books.apply(change, commit.decided);
                if let Some(id) = taker {
                    self.there_was_room(&books.orders[id], &books, commit);
                }
            }
            for (sku, stored) in &commit.counts {
                let due = books.counts(sku, BEFORE_ANY_LAPSE);
                self.require(due[0] >= 0, Oversold, "below zero", (sku, due, commit));
                self.require(
                    due[0].min(due[5]) <= 0,
                    Oversold,
                    "on sale, yet missing",
                    (sku, due, commit),
                );
                self.require(due == *stored, Unbalanced, "the counts should be", (due, commit));
            }
            for stored in &commit.orders {
                let due = books.orders.get(&stored.id);
                self.require(due == Some(stored), Unbalanced, "the order should be", (due, commit));
            }
            for (name, stored) in &commit.allocations {
                let due = books.remaining(name);
                self.require(due.as_ref() == Some(stored), Unbalanced, "left", (due, commit));
            }
            if let Some(stored) = &commit.sums {
                let due = books.sums();
                self.require(due == *stored, Unbalanced, "the sums should be", (due, commit));
            }
            self.entries_follow_their_offers(&books, commit);
        }
        books
    }

    /// Whichever of the two came first.
    pub(super) fn no_stored_row_names_what_is_deleted(&mut self) {
        let mut named = BTreeSet::new();
        let mut deleted = BTreeSet::new();
        for commit in &self.history.commits {
            for change in &commit.changes {
                match change {
                    Change::Deleted(thing) => deleted.insert(thing.clone()),
                    Change::NewSku { sku, .. } => deleted.remove(&Thing::Sku(sku.clone())),
                    Change::Sale(sale, _) => deleted.remove(&Thing::Sale(sale.clone())),
                    Change::Allocated(name, ..) => deleted.remove(&Thing::Allocation(name.clone())),
                    _ => continue,
                };
            }
            for order in &commit.orders {
                named.extend(order.allocation.clone().map(Thing::Allocation));
                named.extend(order.lines.iter().map(|line| Thing::Sku(line.sku.clone())));
                named.extend(
                    order.lines.iter().filter_map(|line| line.sale.clone()).map(Thing::Sale),
                );
            }
            for entry in &commit.entries {
                named.insert(Thing::Sale(entry.sale.clone()));
                named.extend(entry.choices.iter().map(|(sku, _)| Thing::Sku(sku.clone())));
            }
            let both = named.intersection(&deleted).next();
            self.require(both.is_none(), Forbidden, "deleted, yet in use", (both, commit));
        }
    }

    fn it_is_a_change_that_was_asked_for(
        &mut self,
        change: &Change,
        books: &Books,
        commit: &Commit,
    ) {
        if matches!(change, Change::Exchanged { .. } | Change::Reallocated(..)) {
            let mut earlier = self.history.calls.iter().filter(|call| call.sent <= commit.decided);
            let was_asked = earlier.any(|call| leads_to(&call.ask, change, books));
            self.require(was_asked, Unbalanced, "nobody asked for just this", (change, commit));
        }
    }

    fn no_missing_unit_is_sold(&mut self, change: &Change, books: &Books, commit: &Commit) {
        let Some(taking) = taking(change, books) else { return };
        for sku in books.reached(&taking.lines).iter().filter(|sku| books.shortfall(sku) > 0) {
            let more = taking.more(sku, books);
            let exist = more <= 0 || books.out(sku, BEFORE_ANY_LAPSE) + more <= books.real(sku);
            self.require(exist, Oversold, "past a shortfall", (sku, commit));
        }
    }

    /// On every SKU of the request, and deferring only what it may and must.
    fn it_is_the_count_that_was_asked_for(&mut self, change: &Change, books: &Books) {
        let Change::Adjusted { reason, lines } = change else { return };
        let due = self.history.calls.iter().find_map(|call| {
            let Ask::Adjust { reason: asked, counts, defer } = &call.ask else { return None };
            let line = |(sku, count): &(Name, Count)| {
                let (more, stock) =
                    (books.more(sku, *count), books.counts(sku, BEFORE_ANY_LAPSE)[0]);
                let deferred = (-more - stock).max(0) * i64::from(*defer);
                (sku.clone(), more + deferred, books.shortfall(sku) + deferred)
            };
            (asked == reason).then(|| Vec::from_iter(counts.iter().map(line)))
        });
        self.require(
            due.as_ref() == Some(lines),
            Unbalanced,
            "the adjustment should be",
            (due, change),
        );
    }

    fn there_was_room(&mut self, order: &Order, books: &Books, commit: &Commit) {
        for sku in books.reached(&order.lines) {
            let left = books.available(&sku, &order.allocation, BEFORE_ANY_LAPSE).unwrap_or(0);
            self.require(left >= 0, Oversold, "below zero", (sku, left, commit));
        }
        for sale in order
            .lines
            .iter()
            .filter(|line| line.kept() * line.counts_as > 0)
            .flat_map(|it| &it.sale)
        {
            let rules = books.rules(sale);
            let total = books.total(sale, &order.buyer, BEFORE_ANY_LAPSE);
            let within = rules.limit.is_none_or(|limit| order.buyer.is_none() || total <= limit)
                && rules.order_limit.is_none_or(|limit| counted(&order.lines, sale) <= limit);
            self.require(within, OverLimit, "total and rules", (total, rules, commit));
        }
    }
}

/// For an exchange, or a change to an allocation.
fn leads_to(ask: &Ask, change: &Change, books: &Books) -> bool {
    match (ask, change) {
        (
            Ask::Order(
                asked,
                Act::Exchange { lines: cart, buyer: receiver, write_off: may_write_off },
            ),
            Change::Exchanged { id, lines, buyer, write_off },
        ) if asked == id => books.orders.get(id).is_some_and(|before| {
            let kept = less_returns(before, lines);
            let after = Order { lines: books.amended(before, &kept), ..before.clone() };
            let any_back = !beyond(&before.lines, &after.lines).is_empty();
            cart.as_ref().map_or(keeps_just(before, &kept), |cart| keeps_just(&after, cart))
                && buyer.as_ref() == receiver.as_ref().or(before.buyer.as_ref())
                && *write_off == (*may_write_off && any_back)
        }),
        (
            Ask::ChangeAllocation { name: asked, remaining, release_at },
            Change::Reallocated(name, left, wave),
        ) if asked == name => {
            let before = books.remaining(name).unwrap_or_default();
            let more = left.iter().map(|(sku, left)| (sku.clone(), left - units_of(sku, &before)));
            Lines::from_iter(BTreeSet::from_iter(more)) == books.resized(name, remaining)
                && release_at.as_ref().or(books.waves.get(name)) == Some(wave)
        }
        _ => false,
    }
}

/// The order that takes units by this change.
fn taker<'a>(change: &'a Change, books: &Books) -> Option<&'a str> {
    match change {
        Change::Made { id, .. } | Change::Amended(id, _) | Change::Exchanged { id, .. } => Some(id),
        Change::Became(id, Status::Confirmed) => {
            (books.orders.get(id)?.status == Status::Expired).then_some(id)
        }
        _ => None,
    }
}
