//! What happens to an order after it is made, by its status: confirm, cancel, extend, expire, reacquire.

use std::sync::Arc;

use super::{
    books::Books,
    limits::{UnitsBySale, units_by_sale},
    stop::Stop,
    transfer::Transfer,
};
use crate::domain::{
    Action, Cart, Chore, Counts, Digest, Event, HoldSeconds, Order, OrderId, Refusal, Reply,
    Return, Status,
};

impl Books {
    pub(super) fn act(&mut self, id: OrderId, action: &Action) -> Result<Reply, Stop> {
        let order = self.state.orders.get(&id).cloned().ok_or(Refusal::UnknownOrder(id))?;
        let receipt = action.key().map(|key| (key, fingerprint(id, action)));
        let replayed = self.has_receipt(receipt)?;
        if !matches!(action, Action::Expire) {
            self.check_not_lapsed(&order)?;
        }
        if replayed {
            return Ok(Reply::Order { order, replayed });
        }
        let paid_for = match action {
            Action::Confirm { paid_for, .. } => paid_for.as_ref(),
            _ => None,
        };
        if (receipt.is_some() || paid_for.is_some()) && self.has_written_order(id) {
            // A retry would be judged on the order as it is stored. See `freed`.
            return Err(Stop::RELOAD);
        }

        use Status::{Cancelled, Confirmed, Expired, Held};
        if paid_for.is_some_and(|cart| !order.has_lines(cart))
            && (order.status == Confirmed || action.may_change(&order))
        {
            return Err(Refusal::OrderChanged.into());
        }
        let status_before = order.status;
        let order = match (action, order.status) {
            (Action::Confirm { .. }, Held) => self.confirm(&order)?,
            (Action::Confirm { reacquire: true, .. }, Expired) => self.reacquire(&order)?,
            (Action::Cancel { .. }, Held) | (Action::Cancel { is_final: true }, Expired) => {
                self.cancel(&order)?
            }
            (Action::Expire, Held) if order.has_lapsed(self.state.now) => self.expire(&order)?,
            (Action::Extend(seconds), Held) => self.extend(order, *seconds)?,
            (Action::Amend { cart, .. }, Held) => self.amend(order, cart, receipt)?,
            (Action::Return(asked), Confirmed) => self.take_back(order, asked, receipt)?,

            (Action::Confirm { .. }, Confirmed)
            | (Action::Cancel { .. }, Cancelled | Expired)
            | (Action::Expire, _) => order,

            (Action::Return(_), status) => Err(Refusal::OrderNotConfirmed(status))?,
            (_, Confirmed) => Err(Refusal::OrderConfirmed)?,
            (_, Cancelled) => Err(Refusal::OrderCancelled)?,
            (_, Expired) => Err(Refusal::HoldExpired)?,
        };
        if order.status != status_before {
            self.follow_offer(&order);
        }
        Ok(Reply::Order { order, replayed: false })
    }

    /// Nobody is told that a hold has expired until that is committed.
    pub(super) fn check_not_lapsed(&self, order: &Order) -> Result<(), Stop> {
        if order.has_lapsed(self.state.now) {
            return Err(Stop::after([Chore::Expire(order.id)]));
        }
        Ok(())
    }

    fn transfer_all(&self, order: &Order, per_unit: Counts) -> Transfer {
        let lines = order.items.iter().map(|item| (&item.sku, per_unit.times(item.quantity)));
        self.transfer(lines, &order.allocation)
    }

    fn confirm(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        self.move_units(&self.transfer_all(order, Counts::held(-1) + Counts::sold(1)), Vec::new())?;
        Ok(self.write_confirmed(order))
    }

    fn reacquire(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        let by_sale = units_by_sale(&order.items, |item| item.quantity);
        let transfer = self.transfer_all(order, Counts::sold(1));
        self.check_buyer(&by_sale, &order.buyer)?;
        self.check_limits(&by_sale, &UnitsBySale::new(), &order.buyer)?;
        self.check_stock(&transfer)?;
        self.check_waitlists(&transfer, &order.items, true)?;
        self.reload_if_batch_enables(&transfer, &by_sale, &order.buyer)?;
        self.move_units(&transfer, self.needs_to_count(&by_sale))?;
        self.count_against(by_sale, &order.buyer);
        Ok(self.write_confirmed(order))
    }

    fn write_confirmed(&mut self, before: &Order) -> Arc<Order> {
        let order = Order {
            status: Status::Confirmed,
            confirmed_at: Some(self.state.now),
            expires_at: None,
            reacquired: before.status == Status::Expired,
            ..before.clone()
        };
        let previous_status = Some(before.status);
        self.write_order(order, |order| Event::OrderConfirmed { order, previous_status })
    }

    fn cancel(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        let previous_status = Some(order.status).filter(|status| *status == Status::Expired);
        if previous_status.is_some() { self.touch_stock(order) } else { self.give_back(order) }?;
        let order = Order { status: Status::Cancelled, expires_at: None, ..order.clone() };
        Ok(self.write_order(order, |order| Event::OrderCancelled { order, previous_status }))
    }

    fn expire(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        self.give_back(order)?;
        let order = Order { status: Status::Expired, lapsed_at: order.expires_at, ..order.clone() };
        Ok(self.write_order(order, |order| Event::OrderExpired { order }))
    }

    fn give_back(&mut self, hold: &Order) -> Result<(), Stop> {
        self.move_units(&self.transfer_all(hold, Counts::held(-1)), Vec::new())?;
        self.add_to_totals(units_by_sale(&hold.items, |item| -item.quantity), &hold.buyer);
        Ok(())
    }

    fn extend(&mut self, order: Arc<Order>, seconds: HoldSeconds) -> Result<Arc<Order>, Stop> {
        let expires_at = self.state.now.plus_seconds(seconds.get());
        let latest = order.created_at.plus_seconds(HoldSeconds::MAX.get());
        if expires_at > latest {
            return Err(Refusal::HoldTooLong(latest).into());
        }
        if Some(expires_at) <= order.expires_at {
            return Ok(order);
        }
        self.touch_stock(&order)?;
        let order = Order { expires_at: Some(expires_at), ..Order::clone(&order) };
        Ok(self.write_order(order, |order| Event::OrderExtended { order, expires_at }))
    }
}

/// That of a plain return is as the first release stored it. No SKU is empty, so the rest stand apart.
fn fingerprint(id: OrderId, action: &Action) -> Digest {
    let (cart, rest) = match action {
        Action::Return(Return { cart, restock: true, reason: None, .. }) => (cart.as_ref(), vec![]),
        Action::Return(Return { cart, restock, reason, .. }) => {
            let kind = if *restock { "restock" } else { "write off" };
            (cart.as_ref(), vec!["", kind, reason.as_deref().unwrap_or_default()])
        }
        Action::Amend { cart, .. } => (Some(cart), vec!["", "amend"]),
        _ => unreachable!("no other action takes a key"),
    };
    let mut parts = vec![id.to_string()];
    for (sku, quantity) in cart.into_iter().flat_map(Cart::sorted) {
        parts.extend([sku.to_string(), quantity.to_string()]);
    }
    Digest::of(parts.iter().map(String::as_str).chain(rest))
}
