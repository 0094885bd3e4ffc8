//! Each answer must have been true at some moment between its request and itself.
//!
//! The books are replayed change by change, and each state is offered to the calls that were open.

use super::{
    Breach::{Lost, Undersold},
    Checker,
    books::{Books, counted, grows, kept, units_of},
    history::{
        Act, Ask, Call, Change, Commit, Count, Entry, Line, Lines, Micros, Name, Order, Outcome,
        Status, Turn, Why,
    },
    waitlists::Taking,
};

/// One state of the books, and the part of a call that it lasted for.
struct View<'a> {
    books: &'a Books,
    from: Micros,
    to: Micros,
}

impl Checker<'_> {
    pub(super) fn every_answer_was_true(&mut self) {
        let verdicts = self.history.calls.iter().filter(|call| call.outcome.is_verdict());
        let mut unsent = Vec::from_iter(verdicts.map(|call| (self.true_from(call), call)));
        unsent.sort_by_key(|(sent, _)| *sent);
        let mut unsent = unsent.into_iter().peekable();
        let (mut books, mut unproven, mut since) = (Books::default(), Vec::new(), 0);
        for next in 0..=self.steps.len() {
            let step = self.steps.get(next).copied();
            let until = step.map_or(Micros::MAX, |(_, commit)| commit.landed);
            unproven.extend(std::iter::from_fn(|| unsent.next_if(|(sent, _)| *sent <= until)));
            unproven.retain(|&(sent, call): &(Micros, &Call)| {
                let (from, to) = (sent.max(since), call.ended.min(until));
                let view = View { books: &books, from, to };
                !is_true(call, &view) && !is_true_in_flight(call, &view, &self.steps[next..])
            });
            for (_, call) in unproven.extract_if(.., |(_, call)| call.ended < until) {
                let breach = if call.outcome.is_success() { Lost } else { Undersold };
                self.require(false, breach, "never true", call);
            }
            if let Some((change, commit)) = step {
                books.apply(change, commit.decided);
                since = commit.decided;
            }
        }
    }

    /// A total that was so already leaves no event, so its replay rests on an earlier attempt's moment.
    fn true_from(&self, call: &Call) -> Micros {
        if !matches!(call.outcome, Outcome::Adjusted) || call.key.is_none() {
            return call.sent;
        }
        let attempts = self
            .history
            .calls
            .iter()
            .filter(|it| it.key == call.key && it.outcome.may_have_written());
        attempts.map(|attempt| attempt.sent).fold(call.sent, Micros::min)
    }
}

/// Units count as taken once that is decided, if it lands before the refusal is given.
fn is_true_in_flight(call: &Call, view: &View, later: &[(&Change, &Commit)]) -> bool {
    if !matches!(
        call.outcome,
        Outcome::Refused(Why::Stock(_) | Why::Limit(..) | Why::MoreThanSupplied(_))
    ) {
        return false;
    }
    let may_take = |change: &Change| match change {
        Change::Made { .. } | Change::Amended(..) | Change::Allocated(..) => true,
        Change::NewSku { .. } | Change::Sku(..) => true,
        Change::Became(_, status) => matches!(status, Status::HeldUntil(_) | Status::Confirmed),
        Change::Adjusted { lines, .. } => lines.iter().any(|(_, delta, _)| *delta <= 0),
        Change::Sale(..)
        | Change::Returned { .. }
        | Change::Released(_)
        | Change::Erased(_)
        | Change::Settled(..) => false,
        Change::Joined(_) | Change::Wants(..) | Change::Turned(..) | Change::Drawn { .. } => false,
    };
    let landing = later.iter().take_while(|(_, commit)| commit.landed <= call.ended);
    let in_flight =
        landing.filter(|(change, commit)| commit.decided <= view.to && may_take(change));
    let in_flight = Vec::from_iter(in_flight.map(|(change, _)| *change));
    // These may give as well as take, and a refusal need not have seen what another instance gave.
    let may_give = |change: &Change| matches!(change, Change::Amended(..) | Change::Sku(..));
    (0..in_flight.len()).filter(|n| *n == 0 || may_give(in_flight[n - 1])).any(|unseen| {
        let mut books = view.books.clone();
        let taken = in_flight[..unseen].iter().filter(|change| !may_give(change));
        taken.chain(&in_flight[unseen..]).any(|change| {
            books.apply(change, view.to);
            is_true(call, &View { books: &books, ..*view })
        })
    })
}

fn is_true(call: &Call, view: &View) -> bool {
    let books = view.books;
    match (&call.outcome, &call.ask) {
        (Outcome::Order { order, replayed }, _) => {
            books.orders.get(&order.id) == Some(order) && is_what_was_asked(order, *replayed, call)
        }
        (Outcome::Adjusted, Ask::Adjust { reason, counts, .. }) => {
            books.reasons.contains(reason)
                || matches!(&counts[..], [(sku, Count::Supplied(units))] if books.real(sku) == *units)
        }
        (Outcome::Sku { sku, listed }, _) => books.listed.get(sku) == Some(listed),
        (Outcome::Sale(sale, rules), _) => books.rules.get(sale) == Some(rules),
        (Outcome::Allocation { name, remaining, is_open }, ask) => {
            books.remaining(name).as_ref() == Some(remaining)
                && books.released.contains(name) != *is_open
                && is_what_was_allocated(remaining, *is_open, ask, books)
        }
        (Outcome::Entry(entry), ask) => {
            as_shown(&entry.id, view).contains(entry) && is_what_was_entered(entry, ask)
        }
        (Outcome::Draw { sale, is_drawn }, _) => books.draws.contains_key(sale) == *is_drawn,
        (Outcome::Refused(Why::Status(None)), Ask::Order(id, _)) if call.pass.is_some() => books
            .orders
            .get(id)
            .zip(call.pass.as_ref())
            .is_none_or(|(order, pass)| !pass.owns(order)),
        (Outcome::Refused(why), ask) => is_justified(why, ask, view),
        _ => unreachable!("only verdicts are judged"),
    }
}

/// A replay shows the order as it is now, which may be after an amendment.
fn is_what_was_asked(order: &Order, replayed: bool, call: &Call) -> bool {
    let has = |lines: &Lines| replayed || has_lines(order, lines);
    match (&call.ask, order.status) {
        (_, Status::HeldUntil(end)) if end <= call.sent => false,
        (Ask::Buy(asked), _) => {
            (&order.reference, &order.buyer) == (&asked.reference, &asked.buyer)
                && (order.presale, &order.allocation) == (asked.presale, &asked.allocation)
                && has(&asked.lines)
        }
        (Ask::Order(id, act), status) if *id == order.id => match act {
            Act::Confirm(paid_for) => status == Status::Confirmed && paid_for.iter().all(has),
            Act::Return { .. } => status == Status::Confirmed,
            Act::Cancel { is_final } => {
                status == Status::Cancelled || status == Status::Expired && !is_final
            }
            Act::Extend(time) => {
                matches!(status, Status::HeldUntil(end) if end >= call.sent + time)
            }
            Act::Amend(lines) => has(lines) && (replayed || matches!(status, Status::HeldUntil(_))),
            Act::Expire => true,
        },
        _ => false,
    }
}

fn has_lines(order: &Order, lines: &Lines) -> bool {
    order.lines.len() == lines.len()
        && order.lines.iter().all(|line| line.quantity == units_of(&line.sku, lines))
}

/// A waiting entry is closed from the moment that its sale ends.
fn as_shown(id: &Name, &View { books, from, to }: &View) -> Vec<Entry> {
    let at = |entry: &Entry, now| match entry.turn == Turn::Waiting
        && books.rules(&entry.sale).has_ended(now)
    {
        true => Entry { turn: Turn::Closed, ..entry.clone() },
        false => entry.clone(),
    };
    books.entry(id).into_iter().flat_map(|entry| [at(entry, from), at(entry, to)]).collect()
}

fn is_what_was_entered(entry: &Entry, ask: &Ask) -> bool {
    let is_live = matches!(entry.turn, Turn::Waiting | Turn::Offered);
    match ask {
        Ask::Join { sale, buyer, line, reference } => {
            is_live
                && (&entry.sale, &entry.buyer) == (sale, buyer)
                && (&entry.line, &entry.reference) == (line, reference)
        }
        Ask::ChangeEntry(id, sku, quantity) => {
            (&entry.id, entry.turn) == (id, Turn::Waiting)
                && sku.as_ref().is_none_or(|sku| *sku == entry.line.0)
                && quantity.is_none_or(|quantity| quantity == entry.line.1)
        }
        Ask::Leave(id) => entry.id == *id && matches!(entry.turn, Turn::Cancelled | Turn::Closed),
        _ => false,
    }
}

fn is_what_was_allocated(remaining: &Lines, is_open: bool, ask: &Ask, books: &Books) -> bool {
    let Ask::Allocate(_, cart) = ask else { return !is_open };
    let lines = books.lines(cart, &None);
    let with_units = |sku: Name| (sku.clone(), books.units(&lines, &sku));
    is_open && *remaining == Lines::from_iter(books.reached(&lines).into_iter().map(with_units))
}

/// What a request would take, and on what terms.
#[derive(Default)]
struct Demand {
    lines: Vec<Line>,
    /// The lines that an amendment gives back.
    replaced: Vec<Line>,
    buyer: Option<Name>,
    presale: bool,
    allocation: Option<Name>,
}

fn demand(ask: &Ask, order: Option<&Order>, books: &Books) -> Demand {
    let of_entry = |buyer: &Name, line| Demand {
        lines: books.lines(&[line], &None),
        buyer: Some(buyer.clone()),
        ..Demand::default()
    };
    match (ask, order.cloned()) {
        (Ask::Buy(asked), _) => Demand {
            lines: books.lines(&asked.lines, &asked.allocation),
            replaced: Vec::new(),
            buyer: asked.buyer.clone(),
            presale: asked.presale,
            allocation: asked.allocation.clone(),
        },
        (Ask::Adjust { counts, .. }, _) => {
            let fewer = counts.iter().map(|(sku, count)| (sku.clone(), -books.more(sku, *count)));
            Demand { lines: books.lines(&Vec::from_iter(fewer), &None), ..Demand::default() }
        }
        (Ask::Allocate(_, cart), _) => {
            Demand { lines: books.lines(cart, &None), ..Demand::default() }
        }
        (Ask::Join { buyer, line, .. }, _) => of_entry(buyer, line.clone()),
        (Ask::ChangeEntry(id, sku, quantity), _) => {
            books.entry(id).map_or_else(Demand::default, |it| {
                of_entry(
                    &it.buyer,
                    (sku.clone().unwrap_or(it.line.0.clone()), quantity.unwrap_or(it.line.1)),
                )
            })
        }
        (Ask::Order(_, act), Some(order)) => {
            let (lines, replaced) = match act {
                Act::Amend(cart) => (books.amended(&order, cart), order.lines),
                _ => (order.lines, Vec::new()),
            };
            let Order { buyer, presale, allocation, .. } = order;
            Demand { lines, replaced, buyer, presale, allocation }
        }
        _ => Demand::default(),
    }
}

fn is_justified(why: &Why, ask: &Ask, view @ &View { books, from, to }: &View) -> bool {
    let order = match ask {
        Ask::Order(id, _) => books.orders.get(id),
        Ask::Leave(id) => books.entry(id).and_then(|entry| books.orders.get(entry.offer.as_ref()?)),
        _ => None,
    };
    let Demand { lines, replaced, buyer, presale, allocation } = demand(ask, order, books);
    let meets_window = |sale: &Name| {
        let mut own = lines.iter().filter(|line| line.sale.as_ref() == Some(sale));
        allocation.is_none() || own.any(|line| !books.covers(&allocation, &line.sku))
    };
    match why {
        Why::Stock(sku) => {
            let more = books.units(&lines, sku) - books.units(&replaced, sku);
            let is_released = allocation.as_ref().is_some_and(|it| books.released.contains(it));
            let adds = lines.iter().any(|it| it.sku == *sku && order.is_none_or(|o| grows(o, it)));
            is_released && adds
                || books.available(sku, &allocation, from).is_some_and(|left| left < more)
        }
        Why::MoreThanSupplied(sku) => books.real(sku) < books.units(&lines, sku),
        Why::UnknownAllocation(name) => !books.allocations.contains_key(name),
        Why::Archived(sku) => books.is_archived(sku),
        Why::Limit(sale, limit) => {
            let (wanted, had) = (counted(&lines, sale), counted(&replaced, sale));
            books.rules(sale).limit == Some(*limit)
                && wanted > 0
                && books.total(sale, &buyer, from) - had + wanted > *limit
        }
        Why::OrderLimit(sale, limit) => {
            books.rules(sale).order_limit == Some(*limit) && counted(&lines, sale) > *limit
        }
        Why::BuyerRequired(sale) => {
            buyer.is_none() && books.rules(sale).limit.is_some() && counted(&lines, sale) > 0
        }
        Why::Ended(sale) => meets_window(sale) && books.rules(sale).has_ended(to),
        Why::Paused(sale) => meets_window(sale) && books.rules(sale).paused,
        Why::NotStarted(sale) => meets_window(sale) && books.rules(sale).opens(presale) > Some(from),
        Why::Status(Some(Status::HeldUntil(_))) => {
            order.is_some_and(|order| matches!(order.status, Status::HeldUntil(end) if from < end))
        }
        Why::Status(status) => order.map(|order| order.status) == *status,
        Why::NothingToReturn(sku) => match (ask, order) {
            (Ask::Order(_, Act::Return { lines: Some(cart), .. }), Some(order)) => {
                kept(order, sku) < units_of(sku, cart)
            }
            _ => false,
        },
        Why::WaitlistFirst(sale) => {
            let taking = Taking { lines, replaced, allocation };
            books.lists_before(&taking, from, to).contains(sale)
        }
        Why::OrderChanged => match (ask, order) {
            (Ask::Order(_, Act::Confirm(Some(paid_for))), Some(order)) => !has_lines(order, paid_for),
            _ => false,
        },
        Why::EntryExists(id) => as_shown(id, view).iter().any(|entry| {
            matches!(entry.turn, Turn::Waiting | Turn::Offered)
                && matches!(ask, Ask::Join { sale, buyer, .. } if (sale, buyer) == (&entry.sale, &entry.buyer))
                && !is_what_was_entered(entry, ask)
        }),
        Why::NotWaiting(turn) => {
            matches!(ask, Ask::ChangeEntry(id, ..) if as_shown(id, view).iter().any(|it| it.turn == *turn))
        }
        Why::TakesNoPasses(sale) => books.rules(sale).limit.and(books.rules(sale).hold).is_none(),
        // The books do not say which holds were extended, so `passes` judges the first by the calls.
        Why::InPayment | Why::Other => true,
    }
}
