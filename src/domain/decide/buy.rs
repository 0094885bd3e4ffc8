//! Purchases: the window, the buyer's limit, and the stock.

use std::time::Duration;

use super::{
    books::Books,
    limits::{UnitsBySale, units_by_sale},
    stop::Stop,
};
use crate::domain::{
    Chore, Counts, Event, Item, Order, OrderId, Purchase, Refusal, Reply, SaleName, Sku, State,
    Status, Version, Wait,
};

/// How often a purchase that may repeat one in flight looks for it.
const LOOK_AGAIN: Duration = Duration::from_millis(100);

impl Books {
    pub(super) fn buy(&mut self, purchase: &Purchase) -> Result<Reply, Stop> {
        if let Some(id) = purchase.key.and_then(|key| self.state.keyed_orders.get(&key)) {
            return self.replay(*id, purchase);
        }
        let item = |(sku, quantity): &(Sku, i64)| {
            let sale = self.product(sku)?.sale.clone();
            Ok(Item { sku: sku.clone(), quantity: *quantity, returned: 0, sale })
        };
        let items = purchase.cart.lines().iter().map(item).collect::<Result<Vec<_>, Refusal>>()?;
        let by_sale = units_by_sale(&items, |item| item.quantity);
        self.check_buyer(&by_sale, &purchase.buyer)?;
        if purchase.key.is_some() {
            by_sale.keys().try_for_each(|sale| self.await_last_orders(sale, &items))?;
        }
        self.check_windows(&by_sale)?;
        self.check_limits(&by_sale, &purchase.buyer)?;
        self.check_stock(&items)?;
        if purchase.key.is_some() {
            self.await_own_commit(&items, &by_sale, &purchase.buyer)?;
        }

        let taken = if purchase.hold.is_some() { Counts::held } else { Counts::sold };
        self.move_units(&items, self.needs_to_count(&by_sale), |item| taken(item.quantity))?;
        self.count_against(by_sale, &purchase.buyer);
        let now = self.state.now;
        let expires_at = purchase.hold.map(|hold| now.plus_seconds(hold.get()));
        let order = Order {
            id: self.new_order_id(),
            status: if expires_at.is_some() { Status::Held } else { Status::Confirmed },
            buyer: purchase.buyer.clone(),
            reference: purchase.reference.clone(),
            items,
            created_at: now,
            confirmed_at: expires_at.is_none().then_some(now),
            expires_at,
            key: purchase.key,
            hold_seconds: purchase.hold.map(|hold| hold.get() as i32),
            reacquired: false,
            version: Version::NONE,
        };
        if let Some(key) = order.key {
            self.state.keyed_orders.put(key, order.id);
        }
        let order = self.write_order(order, |order| match expires_at {
            Some(expires_at) => Event::OrderHeld { order, expires_at },
            None => Event::OrderConfirmed { order, previous_status: None },
        });
        Ok(Reply::Order { order, replayed: false })
    }

    fn replay(&self, id: OrderId, purchase: &Purchase) -> Result<Reply, Stop> {
        let order = self.state.orders.get(&id).expect("a key comes with its order");
        let mut lines: Vec<_> = order.items.iter().map(|item| (&item.sku, item.quantity)).collect();
        lines.sort_unstable();
        let same = lines == purchase.cart.sorted()
            && order.buyer == purchase.buyer
            && order.reference == purchase.reference
            && order.hold_seconds.map(i64::from) == purchase.hold.map(|hold| hold.get());
        if !same {
            return Err(Refusal::KeyReused.into());
        }
        self.check_not_lapsed(order)?;
        Ok(Reply::Order { order: order.clone(), replayed: true })
    }

    /// A keyed purchase may repeat one that came in time and is still committing. Any other cause
    /// of refusal has moved a version, which fences that one, but a sale ends by the clock alone.
    /// So the first gets a lease in which to land, and then the sale is sealed against it.
    fn await_last_orders(&self, name: &SaleName, items: &[Item]) -> Result<(), Stop> {
        let (sale, now) = (self.sale(name), self.state.now);
        let Some(end) = sale.rules.ends_at.filter(|end| *end <= now) else { return Ok(()) };
        let in_stock =
            |item: &Item| self.product(&item.sku).is_ok_and(|p| p.counts().stock >= item.quantity);
        if sale.sealed_at >= Some(end) || !items.iter().all(in_stock) {
            Ok(())
        } else if now < end.plus_micros(self.lease.as_micros() as i64) {
            Err(Stop::Wait(Wait::Pause(LOOK_AGAIN)))
        } else {
            Err(Stop::after([Chore::Seal(name.clone())]))
        }
    }

    fn check_windows(&self, by_sale: &UnitsBySale) -> Result<(), Refusal> {
        by_sale.keys().try_for_each(|sale| {
            let rules = self.sale(sale).rules;
            match (rules.closed(self.state.now), rules.starts_at) {
                (None, _) => Ok(()),
                (Some(State::Upcoming), Some(at)) => Err(Refusal::SaleNotStarted(sale.clone(), at)),
                (Some(State::Paused), _) => Err(Refusal::SalePaused(sale.clone())),
                (Some(_), _) => Err(Refusal::SaleEnded(sale.clone())),
            }
        })
    }
}
