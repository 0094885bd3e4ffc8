//! What happens to an order after it is made: confirm, cancel, extend, expire, reacquire, return.

use std::{collections::HashMap, sync::Arc};

use serde_json::json;

use super::{Books, Stop, buy::units_by_sale};
use crate::domain::{
    Action, Cart, Counts, Digest, EventKind, HoldSeconds, Item, Need, Order, OrderId, Refusal,
    Reply, Status,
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
        let reacquire = matches!(action, Action::Confirm { reacquire: true });
        if reacquire && self.is_overdue(&order) {
            // It writes twice, and must not stop for a key between the two.
            self.require(self.needs_to_reacquire(&order)?)?;
        }
        let order = self.expire_if_overdue(id)?;

        use Status::{Cancelled, Confirmed, Expired, Held};
        let order = match (action, order.status) {
            (Action::Confirm { .. }, Held) => self.confirm(&order)?,
            (Action::Confirm { .. }, Expired) if reacquire => self.reacquire(&order)?,
            (Action::Cancel, Held) => self.release(&order, Cancelled, EventKind::OrderCancelled)?,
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

    fn is_overdue(&self, order: &Order) -> bool {
        order.status == Status::Held && order.expires_at.is_some_and(|end| end <= self.state.now)
    }

    /// Nobody is told that a hold has expired until that is committed.
    pub(super) fn expire_if_overdue(&mut self, id: OrderId) -> Result<Arc<Order>, Stop> {
        let order = self.state.orders[&id].clone();
        if self.is_overdue(&order) {
            self.release(&order, Status::Expired, EventKind::OrderExpired)
        } else {
            Ok(order)
        }
    }

    fn needs_to_change(&self, order: &Order) -> Result<Vec<Need>, Refusal> {
        let mut needs = Vec::with_capacity(order.items.len());
        for item in &order.items {
            needs.extend(self.every_segment(&item.sku)?);
        }
        Ok(needs)
    }

    fn needs_to_reacquire(&self, order: &Order) -> Result<Vec<Need>, Refusal> {
        let mut needs = self.needs_to_change(order)?;
        needs.extend(self.limited(&units_by_sale(&order.items)));
        Ok(needs)
    }

    /// Moves every line's units at once, if all their keys are held.
    fn shift_items(&mut self, order: &Order, change: impl Fn(&Item) -> Counts) -> Result<(), Stop> {
        self.require(self.needs_to_change(order)?)?;
        for item in &order.items {
            let change = change(item);
            self.shift(&item.sku, change);
            // A total that only falls cannot break a limit, so this needs no sale's key.
            if let (Some(sale), 1..) = (&item.sale, change.stock) {
                self.add_to_total(sale, &order.buyer, -change.stock);
            }
        }
        Ok(())
    }

    fn confirm(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        self.shift_items(order, |i| Counts { stock: 0, held: -i.quantity, sold: i.quantity })?;
        Ok(self.write_confirmed(order))
    }

    fn reacquire(&mut self, order: &Order) -> Result<Arc<Order>, Stop> {
        let by_sale = units_by_sale(&order.items);
        self.check_buyer(&by_sale, &order.buyer)?;
        self.check_limits(&by_sale, &order.buyer)?;
        self.check_stock(&order.items)?;
        self.require(self.needs_to_reacquire(order)?)?;
        self.shift_items(order, |i| Counts { stock: -i.quantity, held: 0, sold: i.quantity })?;
        self.count_against(&by_sale, &order.buyer);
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
        let details = json!({ "previous_status": before.status });
        self.write_order(order, EventKind::OrderConfirmed, Some(details))
    }

    fn release(
        &mut self,
        order: &Order,
        status: Status,
        kind: EventKind,
    ) -> Result<Arc<Order>, Stop> {
        self.shift_items(order, |i| Counts { stock: i.quantity, held: -i.quantity, sold: 0 })?;
        let expires_at = order.expires_at.filter(|_| status == Status::Expired);
        Ok(self.write_order(Order { status, expires_at, ..order.clone() }, kind, None))
    }

    fn extend(&mut self, order: Arc<Order>, seconds: HoldSeconds) -> Result<Arc<Order>, Stop> {
        let end = self.state.now.plus_seconds(seconds.get());
        let latest = order.created_at.plus_seconds(HoldSeconds::MAX.get());
        if end > latest {
            return Err(Refusal::HoldTooLong(latest).into());
        }
        if Some(end) <= order.expires_at {
            return Ok(order);
        }
        self.shift_items(&order, |_| Counts::default())?;
        let order = Order { expires_at: Some(end), ..Order::clone(&order) };
        Ok(self.write_order(order, EventKind::OrderExtended, Some(json!({ "expires_at": end }))))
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
        let returned = order.items.iter().filter(|item| units(item) > 0);
        let items: Vec<_> =
            returned.map(|i| json!({ "sku": i.sku, "quantity": units(i) })).collect();
        if items.is_empty() {
            return Ok(order.clone());
        }
        self.shift_items(&order, |i| Counts { stock: units(i), held: 0, sold: -units(i) })?;
        self.write_receipt(receipt);
        let mut after = Order::clone(&order);
        after.items.iter_mut().for_each(|item| item.returned += units(item));
        Ok(self.write_order(after, EventKind::OrderReturned, Some(json!({ "items": items }))))
    }
}

fn fingerprint(id: OrderId, cart: &Option<Cart>) -> Digest {
    let mut parts = vec![id.to_string()];
    for (sku, quantity) in cart.iter().flat_map(Cart::sorted) {
        parts.extend([sku.to_string(), quantity.to_string()]);
    }
    Digest::of(parts.iter().map(String::as_str))
}
