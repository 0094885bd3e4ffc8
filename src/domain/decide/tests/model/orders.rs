//! The model's orders.

use std::collections::BTreeMap;

use super::{Model, Placed, Seen, Verdict, refuse_if};
use crate::domain::{
    EventKind::*,
    Status::{Cancelled, Confirmed, Expired, Held},
    *,
};

impl Model {
    pub(super) fn buy(&mut self, asked: &Purchase, new_id: Option<OrderId>) -> Verdict {
        if let Some(at) =
            self.orders.iter().position(|o| asked.key.is_some() && o.asked.key == asked.key)
        {
            let terms = |p: &Purchase| (lines(&p.cart), p.buyer.clone(), p.hold);
            refuse_if(terms(&self.orders[at].asked) != terms(asked), "KeyReused")?;
            self.assert_swept(at);
            return Ok(self.show(at, true));
        }
        let mut items = Vec::new();
        for (sku, quantity) in asked.cart.lines() {
            let sale = self.skus.get(sku).ok_or("UnknownSku")?.sale.clone();
            items.push(Item { sku: sku.clone(), quantity: *quantity, returned: 0, sale });
        }
        self.admit(&items, &asked.buyer, true)?;
        let (status, event) = asked.hold.map_or((Confirmed, OrderConfirmed), |_| (Held, OrderHeld));
        let (id, ends) =
            (new_id.ok_or("wrongly refused")?, asked.hold.map(|hold| self.now + hold.get()));
        self.orders.push(Placed {
            id,
            asked: asked.clone(),
            status,
            items,
            created: self.now,
            ends,
        });
        self.events.push(event);
        Ok(self.show(self.orders.len() - 1, false))
    }

    fn admit(
        &self,
        items: &[Item],
        buyer: &Option<Buyer>,
        is_new: bool,
    ) -> Result<(), &'static str> {
        let sales = || {
            self.sales
                .iter()
                .filter(|(name, _)| items.iter().any(|i| i.sale.as_ref() == Some(name)))
        };
        let now = Time::EPOCH.plus_seconds(self.now);
        refuse_if(
            buyer.is_none() && sales().any(|(_, r)| r.per_buyer_limit.is_some()),
            "BuyerRequired",
        )?;
        for (_, rules) in sales().filter(|_| is_new) {
            refuse_if(rules.ends_at.is_some_and(|end| now >= end), "SaleEnded")?;
            refuse_if(rules.paused, "SalePaused")?;
            refuse_if(rules.starts_at.is_some_and(|start| now < start), "SaleNotStarted")?;
        }
        for (name, rules) in sales() {
            let in_sale = |item: &Item| item.sale.as_ref() == Some(name);
            let has = self.units(|o, i| {
                o.asked.buyer == *buyer && in_sale(i) && [Held, Confirmed].contains(&o.status)
            }) - self.lapsed(|o, i| o.asked.buyer == *buyer && in_sale(i));
            let wants: i64 =
                items.iter().filter(|item| in_sale(item)).map(|item| item.quantity).sum();
            refuse_if(
                rules.per_buyer_limit.is_some_and(|limit| has + wants > limit),
                "BuyerLimitReached",
            )?;
        }
        let free = |sku| self.counts_of(sku).stock + self.lapsed(|_, item| item.sku == *sku);
        refuse_if(items.iter().any(|item| free(&item.sku) < item.quantity), "InsufficientStock")
    }

    pub(super) fn act(&mut self, id: OrderId, action: &Action) -> Verdict {
        let at = self.orders.iter().position(|order| order.id == id).ok_or("UnknownOrder")?;
        if let Action::Return { cart, key } = action {
            return self.take_back(at, cart, *key);
        }
        if matches!(action, Action::Expire) && self.has_lapsed(&self.orders[at]) {
            self.set(at, Expired, self.orders[at].ends, OrderExpired);
        }
        self.assert_swept(at);
        let order = self.orders[at].clone();
        match (order.status, action) {
            (Held, Action::Confirm { .. }) => self.set(at, Confirmed, None, OrderConfirmed),
            (Held, Action::Cancel) => self.set(at, Cancelled, None, OrderCancelled),
            (Held, Action::Extend(seconds)) => {
                let ends = Some(self.now + seconds.get());
                refuse_if(ends > Some(order.created + 86_400), "HoldTooLong")?;
                if ends > order.ends {
                    self.set(at, Held, ends, OrderExtended);
                }
            }
            (Expired, Action::Confirm { reacquire: true }) => {
                self.admit(&order.items, &order.asked.buyer, false)?;
                self.set(at, Confirmed, None, OrderConfirmed);
            }
            (Confirmed, Action::Cancel | Action::Extend(_)) => Err("OrderConfirmed")?,
            (Cancelled, Action::Confirm { .. } | Action::Extend(_)) => Err("OrderCancelled")?,
            (Expired, Action::Confirm { .. } | Action::Extend(_)) => Err("HoldExpired")?,
            _ => {}
        }
        Ok(self.show(at, false))
    }

    fn take_back(&mut self, at: usize, cart: &Option<Cart>, key: Option<Digest>) -> Verdict {
        let request = format!("{at} {:?}", cart.as_ref().map(lines));
        if self.is_repeat(key, &request)? {
            return Ok(self.show(at, true));
        }
        self.assert_swept(at);
        let mut items = self.orders[at].items.clone();
        refuse_if(self.orders[at].status != Confirmed, "OrderNotConfirmed")?;
        let all =
            items.iter().map(|item| (item.sku.clone(), item.quantity - item.returned)).collect();
        for (sku, units) in cart.as_ref().map_or(all, lines) {
            let item = items.iter_mut().find(|item| item.sku == sku).ok_or("ReturnExceedsOrder")?;
            item.returned += units;
            refuse_if(item.returned > item.quantity, "ReturnExceedsOrder")?;
        }
        if items != self.orders[at].items {
            self.orders[at].items = items;
            self.receipts.extend(key.map(|key| (key, request)));
            self.events.push(OrderReturned);
        }
        Ok(self.show(at, false))
    }

    fn has_lapsed(&self, order: &Placed) -> bool {
        order.status == Held && order.ends <= Some(self.now)
    }

    fn assert_swept(&self, at: usize) {
        assert!(!self.has_lapsed(&self.orders[at]), "a lapsed hold is answered for as if it stood");
    }

    /// Units that are still counted as held, and that must refuse nobody.
    pub(super) fn lapsed(&self, counts: impl Fn(&Placed, &Item) -> bool) -> i64 {
        self.units(|order, item| self.has_lapsed(order) && counts(order, item))
    }

    fn set(&mut self, at: usize, status: Status, ends: Option<i64>, event: EventKind) {
        (self.orders[at].status, self.orders[at].ends) = (status, ends);
        self.events.push(event);
    }

    fn show(&self, at: usize, replayed: bool) -> Seen {
        let Placed { id, status, items, ends, .. } = &self.orders[at];
        let lines =
            items.iter().map(|item| (item.sku.clone(), item.quantity, item.returned)).collect();
        Seen::Order(*id, *status, lines, ends.map(|end| Time::EPOCH.plus_seconds(end)), replayed)
    }
}

fn lines(cart: &Cart) -> BTreeMap<Sku, i64> {
    cart.lines().iter().cloned().collect()
}
