//! Nobody jumps a waitlist, it is served in the order of its draw, and it never stalls.

use std::{
    collections::{BTreeMap, BTreeSet},
    slice,
};

use sha2::{Digest, Sha256};

use super::{
    Breach::{Forbidden, Jumped, ServedOutOfTurn, Stuck, Unbalanced},
    Checker,
    books::{BEFORE_ANY_LAPSE, Books, counted},
    history::{Change, Commit, Entry, Line, Micros, Name, Purchase, Status, Turn},
};

impl Checker<'_> {
    /// `books` are as they were before the change.
    pub(super) fn it_is_fair(&mut self, change: &Change, books: &Books, commit: &Commit) {
        let now = commit.decided;
        if let Change::Made { purchase: offer @ Purchase { entry: Some(id), .. }, .. } = change {
            let entry = books.entry(id).filter(|entry| {
                (&offer.buyer, &offer.lines)
                    == (&Some(entry.buyer.clone()), &vec![entry.line.clone()])
            });
            let is_next = entry.is_some_and(|it| books.next_to_serve(&it.sale, now) == Some(it));
            self.require(is_next, ServedOutOfTurn, "not its turn", (change, commit));
        } else if let Some(taking) = taking(change, books) {
            let first = books.lists_before(&taking, now, now);
            self.require(
                first.is_empty(),
                Jumped,
                "these lists came first",
                (first, change, commit),
            );
        }
        let allowed = is_allowed(change, books, now);
        self.require(allowed, Forbidden, "not allowed on a waitlist then", (change, commit));
    }

    /// `books` are as the commit leaves them.
    pub(super) fn entries_follow_their_offers(&mut self, books: &Books, commit: &Commit) {
        for stored in &commit.entries {
            let due = books.entry(&stored.id);
            self.require(due == Some(stored), Unbalanced, "the entry should be", (due, commit));
        }
        for (entry, _) in &books.entries {
            let agrees = match entry.offer.as_ref().map(|id| books.orders[id].status) {
                None => matches!(entry.turn, Turn::Waiting | Turn::Cancelled | Turn::Closed),
                Some(Status::HeldUntil(_)) => entry.turn == Turn::Offered,
                Some(Status::Confirmed) => entry.turn == Turn::Bought,
                Some(Status::Expired) => entry.turn == Turn::Lapsed,
                Some(Status::Cancelled) => entry.turn == Turn::Cancelled,
            };
            self.require(agrees, Unbalanced, "it does not agree with its offer", (entry, commit));
        }
    }

    pub(super) fn no_waitlist_stalls(&mut self, books: &Books) {
        let end = self.history.ends;
        for (sale, rules) in &books.rules {
            let Some(waitlist) = rules.waitlist else { continue };
            let is_due = books.has_opened(sale, end) && !waitlist.waits_for_value;
            self.require(
                !is_due || books.draws.contains_key(sale),
                Stuck,
                "it was never drawn",
                sale,
            );
            let next = books.next_to_serve(sale, end);
            self.require(next.is_none(), Stuck, "it never had its offer", next);
            let left =
                books.entries_of(sale, Turn::Waiting).next().filter(|_| rules.has_ended(end));
            self.require(left.is_none(), Stuck, "it was never closed", left);
        }
    }
}

impl Books {
    fn entries_of(&self, sale: &Name, turn: Turn) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .map(|(entry, _)| entry)
            .filter(move |it| it.sale == *sale && it.turn == turn)
    }

    fn fitting(&self, sale: &Name) -> impl Iterator<Item = (&Entry, Vec<Line>)> {
        let rules = self.rules(sale);
        let wanted = |entry: &Entry| self.lines(std::slice::from_ref(&entry.line), &None);
        let waiting = self.entries_of(sale, Turn::Waiting).map(move |entry| (entry, wanted(entry)));
        waiting.filter(move |(entry, lines)| {
            let counts = counted(lines, sale);
            let has = self.total(sale, &Some(entry.buyer.clone()), BEFORE_ANY_LAPSE);
            let within =
                |limit: Option<i64>, has| counts == 0 || limit.is_none_or(|it| has + counts <= it);
            let in_stock = |sku: &Name| {
                self.available(sku, &None, BEFORE_ANY_LAPSE)
                    .is_none_or(|left| left >= self.units(lines, sku))
            };
            lines[0].sale.as_ref() == Some(sale)
                && !self.is_archived(&lines[0].sku)
                && within(rules.order_limit, 0)
                && within(rules.limit, has)
                && self.reached(lines).iter().all(in_stock)
        })
    }

    /// The sales whose lists come first, at some time in a span, for some of what is taken.
    pub fn lists_before(&self, taking: &Taking, from: Micros, to: Micros) -> BTreeSet<Name> {
        let Taking { lines, replaced, allocation } = taking;
        let is_open = |sale: &&Name| self.has_opened(sale, to) && !self.rules(sale).has_ended(from);
        let mut first = BTreeSet::new();
        for sku in self.reached(lines) {
            let more = self.units(lines, &sku) - self.units(replaced, &sku);
            let in_stock = self.available(&sku, &None, BEFORE_ANY_LAPSE);
            let Some(in_stock) = in_stock.filter(|_| more > 0 && !self.covers(allocation, &sku))
            else {
                continue;
            };
            let claims =
                self.rules.keys().filter(is_open).map(|sale| (sale, self.could_take(sale, &sku)));
            let claims = Vec::from_iter(claims.filter(|(_, units)| *units > 0));
            let is_short = in_stock - more < claims.iter().map(|(_, units)| units).sum();
            let is_inside = |sale: &Name| {
                lines.iter().any(|line| {
                    let had = replaced.iter().find(|old| old.sku == line.sku);
                    had.is_none_or(|old| old.quantity < line.quantity)
                        && self.listed[&line.sku].sale.as_ref() == Some(sale)
                        && self.units(slice::from_ref(line), &sku) > 0
                })
            };
            let sales = claims.into_iter().map(|(sale, _)| sale);
            first.extend(sales.filter(|sale| is_short || is_inside(sale)).cloned());
        }
        first
    }

    /// The most of `sku` that a list could take, if all who wait were like those who fit.
    fn could_take(&self, sale: &Name, sku: &Name) -> i64 {
        let waiting = self.entries_of(sale, Turn::Waiting).count() as i64;
        let mut by_sku = BTreeMap::new();
        let mut largest = 0;
        for (entry, lines) in self.fitting(sale) {
            let (wanted, quantity) = &entry.line;
            let allows = |part: &Name| {
                let left = self.available(part, &None, BEFORE_ANY_LAPSE)?;
                Some(left / (self.units(&lines, part) / quantity))
            };
            let in_stock = self.reached(&lines).iter().filter_map(allows).min().unwrap();
            let takes = self.units(&lines, sku);
            let most = by_sku.entry(wanted).or_insert(0);
            *most = (in_stock.min(waiting * quantity) * takes / quantity).max(*most);
            largest = takes.max(largest);
        }
        by_sku.values().sum::<i64>().min(waiting * largest)
    }

    fn next_to_serve(&self, sale: &Name, now: Micros) -> Option<&Entry> {
        let (rules, drawn_with) = (self.rules(sale), self.draws.get(sale)?);
        let open_offers = self.entries_of(sale, Turn::Offered).count() as i64;
        let has_room = rules.waitlist?.max_offers.is_none_or(|most| open_offers < most);
        let place = |entry: &&Entry| {
            let arrival = self.entries.iter().position(|(it, _)| it.id == entry.id).unwrap();
            let late = self.entries[arrival].1.then_some(arrival);
            (late, Sha256::digest(format!("{drawn_with}{}", entry.id)))
        };
        let first = self.fitting(sale).map(|(entry, _)| entry).min_by_key(place);
        first.filter(|_| has_room && !rules.paused && !rules.has_ended(now))
    }
}

/// The lines that an order is to have, and those that they replace.
pub struct Taking {
    pub lines: Vec<Line>,
    pub replaced: Vec<Line>,
    pub allocation: Option<Name>,
}

pub fn taking(change: &Change, books: &Books) -> Option<Taking> {
    let (lines, replaced, allocation) = match change {
        Change::Made { purchase, .. } => {
            (books.lines(&purchase.lines, &None), Vec::new(), &purchase.allocation)
        }
        Change::Amended(id, cart) => {
            let hold = books.orders.get(id)?;
            (books.lines(cart, &None), hold.lines.clone(), &hold.allocation)
        }
        Change::Became(id, Status::Confirmed) => {
            let order = books.orders.get(id).filter(|it| it.status == Status::Expired)?;
            (order.lines.clone(), Vec::new(), &order.allocation)
        }
        _ => return None,
    };
    Some(Taking { lines, replaced, allocation: allocation.clone() })
}

fn is_allowed(change: &Change, books: &Books, now: Micros) -> bool {
    let is_waiting = |id| {
        books
            .entry(id)
            .is_some_and(|it| it.turn == Turn::Waiting && !books.rules(&it.sale).has_ended(now))
    };
    match change {
        Change::Joined(Entry { sale, buyer, .. }) => {
            let mut live = [Turn::Waiting, Turn::Offered]
                .into_iter()
                .flat_map(|it| books.entries_of(sale, it));
            let rules = books.rules(sale);
            rules.waitlist.is_some() && !rules.has_ended(now) && live.all(|it| it.buyer != *buyer)
        }
        Change::Wants(id, _) | Change::Turned(id, Turn::Offered) => is_waiting(id),
        Change::Turned(id, Turn::Closed) => books.entry(id).is_some_and(|entry| {
            entry.turn == Turn::Waiting && books.rules(&entry.sale).has_ended(now)
        }),
        Change::Turned(id, _) => {
            is_waiting(id) || books.entry(id).is_some_and(|it| it.offer.is_some())
        }
        Change::Drawn { sale, public_value, .. } => {
            let rules = books.rules(sale);
            !books.draws.contains_key(sale)
                && books.has_opened(sale, now)
                && rules.waitlist.is_some_and(|it| it.waits_for_value != public_value.is_empty())
        }
        _ => true,
    }
}
