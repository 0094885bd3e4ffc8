//! Each change must be allowed by all that was stored before it, whatever its instance had seen.

use super::{
    Breach::{Forbidden, OverLimit, Oversold, Unbalanced},
    Checker,
    books::{BEFORE_ANY_LAPSE, Books, kept},
    history::{Change, Commit, Order, Status},
};

impl Checker<'_> {
    /// Returns the books as they end.
    pub(super) fn every_commit_keeps_the_rules(&mut self) -> Books {
        let mut books = Books::default();
        for commit in &self.history.commits {
            for change in &commit.changes {
                let allowed = is_allowed(change, &books, commit);
                self.require(allowed, Forbidden, "not allowed then", (change, commit));
                let taker = taker(change, &books);
                books.apply(change);
                if let Some(id) = taker {
                    self.there_was_room(&books.orders[id], &books, commit);
                }
            }
            for (sku, stored) in &commit.counts {
                let due = books.counts(sku, BEFORE_ANY_LAPSE);
                self.require(due[0] >= 0, Oversold, "below zero", (sku, due, commit));
                self.require(due == *stored, Unbalanced, "the counts should be", (due, commit));
            }
            for stored in &commit.orders {
                let due = books.orders.get(&stored.id);
                self.require(due == Some(stored), Unbalanced, "the order should be", (due, commit));
            }
        }
        books
    }

    fn there_was_room(&mut self, order: &Order, books: &Books, commit: &Commit) {
        for line in &order.lines {
            let stock = books.stock(&line.sku, BEFORE_ANY_LAPSE);
            self.require(stock >= 0, Oversold, "below zero", (&line.sku, stock, commit));
            if let Some(sale) = &line.sale
                && let Some(limit) = books.rules(sale).limit
            {
                let total = books.total(sale, &order.buyer, BEFORE_ANY_LAPSE);
                let within = order.buyer.is_some() && total <= limit;
                self.require(within, OverLimit, "total and limit", (total, limit, commit));
            }
        }
    }
}

/// The order that takes units by this change.
fn taker<'a>(change: &'a Change, books: &Books) -> Option<&'a str> {
    match change {
        Change::Made { id, .. } => Some(id),
        Change::Became(id, Status::Confirmed) => {
            (books.orders.get(id)?.status == Status::Expired).then_some(id)
        }
        _ => None,
    }
}

fn is_allowed(change: &Change, books: &Books, commit: &Commit) -> bool {
    let now = commit.decided;
    match change {
        Change::Made { id, lines, .. } => {
            let is_open = |sale| {
                let rules = books.rules(&sale);
                !rules.paused && rules.starts <= Some(now) && rules.ends.is_none_or(|end| now < end)
            };
            let mut sales = books.lines(lines).into_iter().filter_map(|line| line.sale);
            !books.orders.contains_key(id) && sales.all(is_open)
        }
        Change::Became(id, next) => match (books.orders.get(id).map(|order| order.status), *next) {
            (Some(Status::HeldUntil(end)), Status::Expired) => end <= now,
            (Some(Status::HeldUntil(end)), Status::HeldUntil(later)) => now < end && end < later,
            (Some(Status::HeldUntil(end)), _) => now < end,
            (before, next) => before == Some(Status::Expired) && next == Status::Confirmed,
        },
        Change::Returned(id, lines) => books.orders.get(id).is_some_and(|order| {
            order.status == Status::Confirmed
                && lines.iter().all(|(sku, units)| *units <= kept(&order.lines, |l| l.sku == *sku))
        }),
        Change::Sku { .. } | Change::Sale(..) | Change::Adjusted { .. } => true,
    }
}
