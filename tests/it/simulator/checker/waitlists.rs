//! Nobody jumps a waitlist, it is served in the order of its draw, and it never stalls.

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
        } else if let Some((lines, replaced)) = taken_from_stock(change, books) {
            let first =
                books.rules.keys().find_map(|sale| books.claim(sale, &lines, &replaced, now, now));
            self.require(first.is_none(), Jumped, "this entry fitted", (first, change, commit));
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
            let is_drawn = waitlist.waits_for_value || books.draws.contains_key(sale);
            self.require(is_drawn, Stuck, "it was never drawn", sale);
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

    /// An entry that comes first, at some time in a span, for what `lines` take beyond `replaced`.
    pub fn claim(
        &self,
        sale: &Name,
        lines: &[Line],
        replaced: &[Line],
        from: Micros,
        to: Micros,
    ) -> Option<&Entry> {
        let rules = self.rules(sale);
        let is_taken = |sku: &Name| {
            self.units(lines, sku) > self.units(replaced, sku)
                && self.terms[sku].opening_stock.is_some()
        };
        let is_open = rules.starts <= Some(to) && !rules.has_ended(from);
        let mut fitting = self.fitting(sale).filter(|_| is_open);
        fitting
            .find(|(_, wanted)| self.reached(wanted).iter().any(is_taken))
            .map(|(entry, _)| entry)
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

/// The lines that an order has by this change, and those that they replace.
fn taken_from_stock(change: &Change, books: &Books) -> Option<(Vec<Line>, Vec<Line>)> {
    let order = |id| books.orders.get(id).filter(|order| order.allocation.is_none());
    match change {
        Change::Made { purchase: Purchase { lines, allocation: None, .. }, .. } => {
            Some((books.lines(lines, &None), Vec::new()))
        }
        Change::Amended(id, cart) => Some((books.lines(cart, &None), order(id)?.lines.clone())),
        Change::Became(id, Status::Confirmed) => {
            Some((order(id).filter(|it| it.status == Status::Expired)?.lines.clone(), Vec::new()))
        }
        _ => None,
    }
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
                && rules.starts <= Some(now)
                && rules.waitlist.is_some_and(|it| it.waits_for_value != public_value.is_empty())
        }
        _ => true,
    }
}
