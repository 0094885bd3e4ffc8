//! Each change must be allowed by all that was stored before it, whatever its instance had seen.

use super::{
    Breach::{Forbidden, OverLimit, Oversold, Unbalanced},
    Checker,
    books::{BEFORE_ANY_LAPSE, Books, counted, grows, kept},
    history::{Ask, Change, Commit, Count, Line, Micros, Name, Order, Status},
    waitlists::{Taking, taking},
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

    fn no_missing_unit_is_sold(&mut self, change: &Change, books: &Books, commit: &Commit) {
        let Some(Taking { lines, replaced, .. }) = taking(change, books) else { return };
        for sku in books.reached(&lines).iter().filter(|sku| books.shortfall(sku) > 0) {
            let more = books.units(&lines, sku) - books.units(&replaced, sku);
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
        for sale in order.lines.iter().filter(|line| line.counts_as > 0).flat_map(|it| &it.sale) {
            let rules = books.rules(sale);
            let total = books.total(sale, &order.buyer, BEFORE_ANY_LAPSE);
            let within = rules.limit.is_none_or(|limit| order.buyer.is_none() || total <= limit)
                && rules.order_limit.is_none_or(|limit| counted(&order.lines, sale) <= limit);
            self.require(within, OverLimit, "total and rules", (total, rules, commit));
        }
    }
}

/// The order that takes units by this change.
fn taker<'a>(change: &'a Change, books: &Books) -> Option<&'a str> {
    match change {
        Change::Made { id, .. } | Change::Amended(id, _) => Some(id),
        Change::Became(id, Status::Confirmed) => {
            (books.orders.get(id)?.status == Status::Expired).then_some(id)
        }
        _ => None,
    }
}

fn is_allowed(change: &Change, books: &Books, commit: &Commit) -> bool {
    let now = commit.decided;
    match change {
        Change::Made { id, purchase, .. } => {
            let may_add = |line: &Line| {
                has_buyer_if_limited(line, &purchase.buyer, books)
                    && is_on_sale(line, purchase.presale, &purchase.allocation, books, now)
            };
            !books.orders.contains_key(id)
                && books.lines(&purchase.lines, &purchase.allocation).iter().all(may_add)
        }
        Change::Amended(id, cart) => books.orders.get(id).is_some_and(|hold| {
            let may_add = |line: &Line| {
                has_buyer_if_limited(line, &hold.buyer, books)
                    && is_on_sale(line, hold.presale, &hold.allocation, books, now)
            };
            matches!(hold.status, Status::HeldUntil(end) if now < end)
                && books.amended(hold, cart).iter().filter(|line| grows(hold, line)).all(may_add)
        }),
        Change::Became(id, next) => {
            books.orders.get(id).is_some_and(|order| match (order.status, *next) {
                (Status::HeldUntil(end), Status::Expired) => end <= now,
                (Status::HeldUntil(end), Status::HeldUntil(later)) => now < end && end <= later,
                (Status::HeldUntil(end), _) => now < end,
                (Status::Expired, Status::Confirmed) => {
                    order.lines.iter().all(|line| has_buyer_if_limited(line, &order.buyer, books))
                }
                (before, next) => (before, next) == (Status::Expired, Status::Cancelled),
            })
        }
        Change::Returned { id, lines, .. } => books.orders.get(id).is_some_and(|order| {
            order.status == Status::Confirmed
                && lines.iter().all(|(sku, units)| *units <= kept(order, sku))
        }),
        Change::NewSku { sku, terms, .. } => {
            let is_plain = |part| books.terms.get(part).is_some_and(|it| it.uses.is_empty());
            !books.terms.contains_key(sku) && terms.uses.iter().all(|(part, _)| is_plain(part))
        }
        Change::Allocated(name, _) => !books.allocations.contains_key(name),
        Change::Released(name) => {
            books.allocations.contains_key(name) && !books.released.contains(name)
        }
        Change::Settled(sku, units) => *units <= books.shortfall(sku),
        Change::Sku(..) | Change::Sale(..) | Change::Adjusted { .. } | Change::Erased(_) => true,
        Change::Joined(_) | Change::Wants(..) | Change::Turned(..) | Change::Drawn { .. } => true,
    }
}

fn has_buyer_if_limited(line: &Line, buyer: &Option<Name>, books: &Books) -> bool {
    let is_limited = line.sale.as_ref().is_some_and(|sale| books.rules(sale).limit.is_some());
    buyer.is_some() || line.counts_as == 0 || !is_limited
}

fn is_on_sale(
    line: &Line,
    presale: bool,
    allocation: &Option<Name>,
    books: &Books,
    now: Micros,
) -> bool {
    let is_open = line.sale.as_ref().is_none_or(|sale| {
        let rules = books.rules(sale);
        !rules.paused && rules.opens(presale) <= Some(now) && !rules.has_ended(now)
    });
    let can_be_named =
        |name| books.allocations.contains_key(name) && !books.released.contains(name);
    allocation.iter().all(can_be_named)
        && (is_open || books.covers(allocation, &line.sku))
        && !books.is_archived(&line.sku)
}
