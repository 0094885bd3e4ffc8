//! A pass reaches only its own buyer's holds in its own sale, and only until their payment starts.

use super::{
    Breach::{Forbidden, Undersold},
    Checker,
    history::{Act, Ask, Call, Name, Outcome, Status, Why},
};

impl Checker<'_> {
    pub(super) fn passes_keep_to_their_own(&mut self) {
        let calls = &self.history.calls;
        for (call, pass) in calls.iter().filter_map(|call| Some((call, call.pass.as_ref()?))) {
            if let (Outcome::Refused(Why::InPayment), Ask::Order(id, _)) =
                (&call.outcome, &call.ask)
            {
                let mut earlier = extensions(calls, id).filter(|it| it.sent <= call.ended);
                let is_true = earlier.any(|it| it.outcome.may_have_written());
                self.require(is_true, Undersold, "nobody had extended it", call);
            }
            let Outcome::Order { order, replayed } = &call.outcome else { continue };
            if *replayed {
                // It may have been transferred since.
                let is_own = order.buyer.as_ref() == Some(&pass.buyer);
                self.require(is_own, Forbidden, "it saw another's order", call);
                continue;
            }
            let was_extended = extensions(calls, &order.id)
                .any(|it| it.outcome.is_success() && it.ended < call.sent);
            let is_allowed = match &call.ask {
                Ask::Buy(_) => matches!(order.status, Status::HeldUntil(_)),
                Ask::Order(_, Act::Amend(_)) => !was_extended,
                // It may only have found it cancelled.
                _ => !was_extended || calls.iter().any(|it| may_be_the_shops_cancel(it, &order.id)),
            };
            self.require(pass.owns(order) && is_allowed, Forbidden, "not for this pass", call);
        }
    }
}

fn extensions<'a>(calls: &'a [Call], order: &'a Name) -> impl Iterator<Item = &'a Call> {
    calls
        .iter()
        .filter(move |call| matches!(&call.ask, Ask::Order(id, Act::Extend(_)) if id == order))
}

fn may_be_the_shops_cancel(call: &Call, order: &Name) -> bool {
    match &call.ask {
        Ask::Order(id, Act::Cancel { .. }) => id == order && call.pass.is_none(),
        ask => matches!(ask, Ask::Leave(_)),
    }
}
