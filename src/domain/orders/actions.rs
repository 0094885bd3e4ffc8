//! What happens to an order after it is made, by its status.

use std::sync::Arc;

use super::{admission, amend, exchange, returns, revision::Revision};
use crate::domain::{
    Cart, Digest, Draft, Event, Exchange, HoldSeconds, Order, OrderId, Owner, Read, Reads, Refusal,
    Reply, Return,
    Status::{self, Cancelled, Confirmed, Expired, Held},
    Stop,
};

#[derive(Clone, Debug)]
pub enum Action {
    Confirm {
        reacquire: bool,
        /// The lines that were paid for, which the order must have.
        paid_for: Option<Cart>,
    },
    Cancel {
        /// Also cancels an expired hold, which then cannot be reacquired.
        is_final: bool,
    },
    Extend(HoldSeconds),
    Amend {
        cart: Cart,
        key: Option<Digest>,
    },
    Return(Return),
    Exchange(Exchange),
    /// Does nothing unless the hold has lapsed.
    Expire,
}

impl Action {
    fn key(&self) -> Option<Digest> {
        match self {
            Action::Amend { key, .. }
            | Action::Return(Return { key, .. })
            | Action::Exchange(Exchange { key, .. }) => *key,
            _ => None,
        }
    }

    /// A plain confirm is left out, since only a change to its own order can refuse it.
    pub(crate) fn may_be_retried(&self) -> bool {
        match self {
            Action::Confirm { reacquire, paid_for } => *reacquire || paid_for.is_some(),
            _ => self.key().is_some(),
        }
    }

    /// If not, the order's status alone gives the answer.
    pub(crate) fn may_change(&self, order: &Order) -> bool {
        match (self, order.status) {
            (Action::Return(_) | Action::Exchange(_), status) => status == Confirmed,
            (Action::Confirm { reacquire, .. }, Expired) => *reacquire,
            (Action::Cancel { is_final }, Expired) => *is_final,
            (_, status) => status == Held,
        }
    }

    /// Its key and its fingerprint. Stored receipts rest on this form, so it cannot change.
    pub(crate) fn receipt(&self, id: OrderId) -> Option<(Digest, Digest)> {
        let key = self.key()?;
        // No SKU is empty, so what follows an empty part stands apart from the lines.
        let (cart, rest) = match self {
            Action::Amend { cart, .. } => (Some(cart), vec!["", "amend"]),
            Action::Return(Return { cart, restock: true, reason: None, .. }) => {
                (cart.as_ref(), vec![])
            }
            Action::Return(Return { cart, restock, reason, .. }) => {
                let kind = if *restock { "restock" } else { "write off" };
                (cart.as_ref(), vec!["", kind, reason.as_deref().unwrap_or_default()])
            }
            Action::Exchange(Exchange { cart, buyer, restock, .. }) => {
                let kind = if *restock { "exchange" } else { "exchange and write off" };
                (cart.as_ref(), vec!["", kind, buyer.as_deref().unwrap_or_default()])
            }
            _ => return None,
        };
        let mut parts = vec![id.to_string()];
        for (sku, quantity) in cart.into_iter().flat_map(Cart::sorted) {
            parts.extend([sku.to_string(), quantity.to_string()]);
        }
        Some((key, Digest::of(parts.iter().map(String::as_str).chain(rest))))
    }
}

pub fn reads(reads: &mut Reads, id: OrderId, action: &Action) {
    reads.add(Read::Order(id));
    reads.all.extend(action.key().map(Read::Receipt));
    let Some(order) = reads.known.order(id).filter(|order| action.may_change(order)) else {
        return;
    };
    reads.all.extend(order.allocation.clone().map(Read::Allocation));
    reads.all.extend(order.entry_id.map(Read::Entry));
    let buyer = order.buyer.as_ref();
    let lines = order.items.iter().map(|item| (&item.sku, item.sale.as_ref()));
    reads.lines(lines.clone(), buyer);
    match (action, order.status) {
        (Action::Amend { cart, .. }, _) => reads.new_lines(cart.skus(), buyer),
        (Action::Exchange(asked), _) => {
            if asked.buyer.is_some() {
                reads.lines(lines, asked.buyer.as_ref());
            }
            reads.new_lines(asked.cart.iter().flat_map(Cart::skus), asked.buyer.as_ref().or(buyer));
        }
        (Action::Confirm { .. }, Expired) => reads.claims(order.items.iter().map(|item| &item.sku)),
        _ => {}
    }
}

pub fn act(draft: &mut Draft, id: OrderId, action: &Action) -> Result<Reply, Stop> {
    let order = draft.order(id)?.clone();
    let receipt = action.receipt(id);
    let replayed = draft.has_receipt(receipt)?;
    if !matches!(action, Action::Expire) {
        admission::check_not_lapsed(draft, &order)?;
    }
    if replayed {
        return Ok(Reply::Order { order, replayed });
    }
    let keeps_hold_going =
        matches!(action, Action::Confirm { .. } | Action::Extend(_) | Action::Amend { .. });
    if keeps_hold_going && order.status != Confirmed {
        admission::check_not_cancelled(draft, order.sales())?;
    }
    let order = match (action, order.status) {
        (Action::Confirm { paid_for, .. }, Held | Confirmed)
        | (Action::Confirm { paid_for, reacquire: true }, Expired) => {
            confirm(draft, order, paid_for)?
        }
        (Action::Cancel { .. }, Held) | (Action::Cancel { is_final: true }, Expired) => {
            cancel(draft, &order)?
        }
        (Action::Expire, Held) if order.has_lapsed(draft.now) => expire(draft, &order)?,
        (Action::Extend(seconds), Held) => extend(draft, order, *seconds)?,
        (Action::Amend { cart, .. }, Held) => amend::amend(draft, order, cart, receipt)?,
        (Action::Return(asked), Confirmed) => returns::take_back(draft, order, asked, receipt)?,
        (Action::Exchange(asked), Confirmed) => exchange::exchange(draft, order, asked, receipt)?,

        (Action::Cancel { .. }, Cancelled | Expired) | (Action::Expire, _) => order,

        (Action::Return(_) | Action::Exchange(_), status) => {
            Err(Refusal::OrderNotConfirmed(status))?
        }
        (_, Confirmed) => Err(Refusal::OrderConfirmed)?,
        (_, Cancelled) => Err(Refusal::OrderCancelled)?,
        (_, Expired) => Err(Refusal::HoldExpired)?,
    };
    draft.change.receipt_owners.extend(action.key().map(|key| (key, Owner::Order(id))));
    Ok(Reply::Order { order, replayed: false })
}

fn confirm(
    draft: &mut Draft,
    order: Arc<Order>,
    paid_for: &Option<Cart>,
) -> Result<Arc<Order>, Stop> {
    // A repeated notice of the payment names the lines from before any exchange.
    let has_other_lines = paid_for.as_ref().is_some_and(|cart| !cart.has_just(order.lines()));
    if has_other_lines && !order.was_exchanged() {
        return Err(Refusal::OrderChanged.into());
    }
    if order.status == Confirmed {
        return Ok(order);
    }
    let confirmed = Order {
        status: Confirmed,
        confirmed_at: Some(draft.now),
        expires_at: None,
        reacquired: order.status == Expired,
        ..Order::clone(&order)
    };
    let revision = Revision::new(draft, Some(&order), confirmed)?;
    if order.status == Expired {
        admission::check(draft, &revision, true)?;
    }
    let previous_status = Some(order.status);
    revision.make(draft, |order| Event::OrderConfirmed { order, previous_status })
}

fn cancel(draft: &mut Draft, hold: &Arc<Order>) -> Result<Arc<Order>, Stop> {
    let previous_status: Option<Status> = (hold.status == Expired).then_some(Expired);
    let cancelled = Order { status: Cancelled, expires_at: None, ..Order::clone(hold) };
    Revision::new(draft, Some(hold), cancelled)?
        .make(draft, |order| Event::OrderCancelled { order, previous_status })
}

fn expire(draft: &mut Draft, hold: &Arc<Order>) -> Result<Arc<Order>, Stop> {
    let expired = Order { status: Expired, lapsed_at: hold.expires_at, ..Order::clone(hold) };
    Revision::new(draft, Some(hold), expired)?.make(draft, |order| Event::OrderExpired { order })
}

fn extend(draft: &mut Draft, hold: Arc<Order>, seconds: HoldSeconds) -> Result<Arc<Order>, Stop> {
    let expires_at = draft.now.plus_seconds(seconds.get());
    let latest = hold.created_at.plus_seconds(HoldSeconds::MAX.get());
    if expires_at > latest {
        return Err(Refusal::HoldTooLong(latest).into());
    }
    // The first extension is a change even if the hold lasts long enough: it says that payment began.
    if hold.in_payment && Some(expires_at) <= hold.expires_at {
        return Ok(hold);
    }
    let expires_at = hold.expires_at.map_or(expires_at, |end| end.max(expires_at));
    let extended = Order { expires_at: Some(expires_at), in_payment: true, ..Order::clone(&hold) };
    Revision::new(draft, Some(&hold), extended)?
        .make(draft, |order| Event::OrderExtended { order, expires_at })
}
