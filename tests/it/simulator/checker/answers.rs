//! Each answer must have been true at some moment between its request and itself.
//!
//! The books are replayed change by change, and each state is offered to the calls that were open.

use super::{
    Breach::{Lost, Undersold},
    Checker,
    books::{Books, kept, units_of},
    history::{Act, Ask, Call, Change, Commit, Micros, Order, Outcome, Status, Why},
};

/// One state of the books, and the part of a call that it lasted for.
struct View<'a> {
    books: &'a Books,
    from: Micros,
    to: Micros,
}

impl Checker<'_> {
    pub(super) fn every_answer_was_true(&mut self) {
        let mut unsent = self.history.calls.iter().filter(|c| c.outcome.is_verdict()).peekable();
        let (mut books, mut unproven, mut since) = (Books::default(), Vec::new(), 0);
        for next in 0..=self.steps.len() {
            let step = self.steps.get(next).copied();
            let until = step.map_or(Micros::MAX, |(_, commit)| commit.landed);
            unproven.extend(std::iter::from_fn(|| unsent.next_if(|call| call.sent <= until)));
            unproven.retain(|call: &&Call| {
                let (from, to) = (call.sent.max(since), call.ended.min(until));
                let view = View { books: &books, from, to };
                !is_true(call, &view) && !is_true_in_flight(call, &view, &self.steps[next..])
            });
            for call in unproven.extract_if(.., |call| call.ended < until) {
                let breach = if call.outcome.is_success() { Lost } else { Undersold };
                self.require(false, breach, "never true", call);
            }
            if let Some((change, commit)) = step {
                books.apply(change);
                since = commit.decided;
            }
        }
    }
}

/// Units count as taken once that is decided, if it lands before the refusal is given.
fn is_true_in_flight(call: &Call, view: &View, later: &[(&Change, &Commit)]) -> bool {
    if !matches!(call.outcome, Outcome::Refused(Why::Stock(_) | Why::Limit(..))) {
        return false;
    }
    let may_take = |change: &Change| match change {
        Change::Made { .. } | Change::Sku { .. } => true,
        Change::Became(_, status) => matches!(status, Status::HeldUntil(_) | Status::Confirmed),
        Change::Adjusted { delta, .. } => *delta < 0,
        Change::Sale(..) | Change::Returned(..) => false,
    };
    let landing = later.iter().take_while(|(_, commit)| commit.landed <= call.ended);
    let mut books = None;
    landing.filter(|(change, commit)| commit.decided <= view.to && may_take(change)).any(|step| {
        let books = books.get_or_insert_with(|| view.books.clone());
        books.apply(step.0);
        is_true(call, &View { books, ..*view })
    })
}

fn is_true(call: &Call, view: &View) -> bool {
    let books = view.books;
    match (&call.outcome, &call.ask) {
        (Outcome::Order { order, .. }, _) => {
            books.orders.get(&order.id) == Some(order) && is_what_was_asked(order, call)
        }
        (Outcome::Sku { .. }, Ask::Adjust { reason, .. }) => books.reasons.contains(reason),
        (Outcome::Sku { sku, sale }, _) => books.sale_of.get(sku) == Some(sale),
        (Outcome::Sale(sale, rules), _) => books.rules.get(sale) == Some(rules),
        (Outcome::Refused(why), ask) => is_justified(why, ask, view),
        _ => unreachable!("only verdicts are judged"),
    }
}

fn is_what_was_asked(order: &Order, call: &Call) -> bool {
    match (&call.ask, order.status) {
        (_, Status::HeldUntil(end)) if end <= call.sent => false,
        (Ask::Buy { reference, buyer, lines }, _) => {
            let bought = order.lines.iter().map(|line| (line.sku.clone(), line.quantity));
            (&order.reference, &order.buyer) == (reference, buyer) && bought.eq(lines.clone())
        }
        (Ask::Order(id, act), status) if *id == order.id => match act {
            Act::Confirm | Act::Return(_) => status == Status::Confirmed,
            Act::Cancel => matches!(status, Status::Cancelled | Status::Expired),
            Act::Extend(time) => {
                matches!(status, Status::HeldUntil(end) if end >= call.sent + time)
            }
            Act::Expire => true,
        },
        _ => false,
    }
}

fn is_justified(why: &Why, ask: &Ask, &View { books, from, to }: &View) -> bool {
    let order = if let Ask::Order(id, _) = ask { books.orders.get(id) } else { None };
    let (buyer, wanted) = match (ask, order) {
        (Ask::Buy { buyer, lines, .. }, _) => (buyer, books.lines(lines)),
        (Ask::Adjust { sku, delta, .. }, _) => (&None, books.lines(&[(sku.clone(), -delta)])),
        (_, Some(order)) => (&order.buyer, order.lines.clone()),
        _ => (&None, Vec::new()),
    };
    match why {
        Why::Stock(sku) => books.stock(sku, from) < kept(&wanted, |line| line.sku == *sku),
        Why::Limit(sale, limit) => {
            let more = kept(&wanted, |line| line.sale.as_ref() == Some(sale));
            books.rules(sale).limit == Some(*limit)
                && more > 0
                && books.total(sale, buyer, from) + more > *limit
        }
        Why::BuyerRequired(sale) => buyer.is_none() && books.rules(sale).limit.is_some(),
        Why::Ended(sale) => books.rules(sale).ends.is_some_and(|end| end <= to),
        Why::Paused(sale) => books.rules(sale).paused,
        Why::NotStarted(sale) => books.rules(sale).starts > Some(from),
        Why::Status(Some(Status::HeldUntil(_))) => {
            order.is_some_and(|order| matches!(order.status, Status::HeldUntil(end) if from < end))
        }
        Why::Status(status) => order.map(|order| order.status) == *status,
        Why::NothingToReturn(sku) => {
            let left = kept(&wanted, |line| line.sku == *sku);
            matches!(ask, Ask::Order(_, Act::Return(Some(cart))) if left < units_of(sku, cart))
        }
        Why::Other => true,
    }
}
