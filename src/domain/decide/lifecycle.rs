//! What happens to an order after it is made: confirm, cancel, extend, expire, reacquire, return.

use std::{collections::HashMap, sync::Arc};

use super::{books::Books, limits::units_by_sale, stop::Stop};
use crate::domain::{
    Action, Cart, Chore, Counts, Digest, Event, EventItem, EventOrder, HoldSeconds, Item, Order,
    OrderId, Refusal, Reply, Status,
};

impl Books {
    pub(super) fn act(&mut self, id: OrderId, action: &Action) -> Result<Reply, Stop> {
        let order = self.state.orders.get(&id).cloned().ok_or(Refusal::UnknownOrder(id))?;
        let receipt = match action {
            Action::Return { cart, key } => key.map(|key| (key, fingerprint(id, cart))),
            _ => None,
        };
        if self.has_receipt(receipt)? {
            return Ok(Reply::Order { order, replayed: true });
        }
        if !matches!(action, Action::Expire) {
            self.check_not_lapsed(&order)?;
        }

        use Status::{Cancelled, Confirmed, Expired, Held};
        let order = match (action, order.status) {
            (Action::Confirm { .. }, Held) => self.confirm(&order)?,
            (Action::Confirm { reacquire: true }, Expired) => self.reacquire(&order)?,
            (Action::Cancel, Held) => self.cancel(&order)?,
            (Action::Expire, Held) if order.has_lapsed(self.state.now) => self.expire(&order)?,
            (Action::Extend(seconds), Held) => self.extend(order, *seconds)?,
            (Action::Return { cart, .. }, Confirmed) => self.take_back(order, cart, receipt)?,

            (Action::Confirm { .. }, Confirmed)
            | (Action::Cancel, Cancelled | Expired)
            | (Action::Expire, _) => order,

            (Action::Return { .. }, status) => Err(Refusal::OrderNotConfirmed(status))?,
            (_, Confirmed) => Err(Refusal::OrderConfirmed)?,
            (_, Cancelled) => Err(Refusal::OrderCancelled)?,
            (_, Expired) => Err(Refusal::HoldExpired)?,
        };
        Ok(Reply::Order { order, replayed: false })
    }

    /// Nobody is told that a hold has expired until that is committed.
    pub(super) fn check_not_lapsed(&self, order: &Order) -> Result<(), Stop> {
        if order.has_lapsed(self.state.now) {
            return Err(Stop::after([Chore::Expire(order.id)]));
        }
        Ok(())
    }

    fn confirm(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        let paid = |item: &Item| Counts::held(-item.quantity) + Counts::sold(item.quantity);
        self.move_units(&order.items, Vec::new(), paid)?;
        Ok(self.write_confirmed(order))
    }

    fn reacquire(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        let by_sale = units_by_sale(&order.items, |item| item.quantity);
        self.check_buyer(&by_sale, &order.buyer)?;
        self.check_limits(&by_sale, &order.buyer)?;
        self.check_stock(&order.items)?;
        let needs = self.needs_to_count(&by_sale);
        self.move_units(&order.items, needs, |item| Counts::sold(item.quantity))?;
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
        self.release(order)?;
        let order = Order { status: Status::Cancelled, expires_at: None, ..order.clone() };
        Ok(self.write_order(order, |order| Event::OrderCancelled { order }))
    }

    fn expire(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        self.release(order)?;
        let order = Order { status: Status::Expired, ..order.clone() };
        Ok(self.write_order(order, |order| Event::OrderExpired { order }))
    }

    fn release(&mut self, hold: &Order) -> Result<(), Stop> {
        self.move_units(&hold.items, Vec::new(), |item| Counts::held(-item.quantity))?;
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
        // An instance of the first release sees that an order has changed only by its stock rows.
        self.move_units(&order.items[..1], Vec::new(), |_| Counts::default())?;
        let order = Order { expires_at: Some(expires_at), ..Order::clone(&order) };
        Ok(self.write_order(order, |order| Event::OrderExtended { order, expires_at }))
    }

    fn take_back(
        &mut self,
        order: Arc<Order>,
        cart: &Option<Cart>,
        receipt: Option<(Digest, Digest)>,
    ) -> Result<Arc<Order>, Stop> {
        let remaining: HashMap<_, _> =
            order.items.iter().map(|item| (&item.sku, item.quantity - item.returned)).collect();
        let returning = match cart {
            Some(cart) => cart.lines().iter().map(|(sku, quantity)| (sku, *quantity)).collect(),
            None => remaining.clone(),
        };
        for (sku, quantity) in cart.iter().flat_map(Cart::lines) {
            let remaining = remaining.get(sku).copied().unwrap_or(0);
            if *quantity > remaining {
                return Err(Refusal::ReturnExceedsOrder { sku: sku.clone(), remaining }.into());
            }
        }
        let units = |item: &Item| returning.get(&item.sku).copied().unwrap_or(0);
        let returned = Vec::from_iter(order.items.iter().filter(|item| units(item) > 0).cloned());
        if returned.is_empty() {
            return Ok(order.clone());
        }
        self.move_units(&returned, Vec::new(), |item| Counts::sold(-units(item)))?;
        self.add_to_totals(units_by_sale(&returned, |item| -units(item)), &order.buyer);
        self.write_receipt(receipt);
        let mut after = Order::clone(&order);
        after.items.iter_mut().for_each(|item| item.returned += units(item));
        let items = returned.iter().map(|i| EventItem { sku: i.sku.clone(), quantity: units(i) });
        let items = items.collect();
        Ok(self
            .write_order(after, |all| Event::OrderReturned { order: EventOrder { items, ..all } }))
    }
}

fn fingerprint(id: OrderId, cart: &Option<Cart>) -> Digest {
    let mut parts = vec![id.to_string()];
    for (sku, quantity) in cart.iter().flat_map(Cart::sorted) {
        parts.extend([sku.to_string(), quantity.to_string()]);
    }
    Digest::of(parts.iter().map(String::as_str))
}
