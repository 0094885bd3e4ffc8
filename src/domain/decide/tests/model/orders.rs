//! The model's orders.

use std::collections::BTreeMap;

use super::{Model, Placed, Seen, Stocked, Verdict, counts::kept, refuse_if};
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
            let terms = |p: &Purchase| {
                (lines(&p.cart), p.buyer.clone(), p.hold, p.presale, p.allocation.clone())
            };
            let Placed { asked: first, first_buyer, .. } = self.orders[at].clone();
            refuse_if(
                terms(&Purchase { buyer: first_buyer, ..first }) != terms(asked),
                "KeyReused",
            )?;
            self.assert_swept(at);
            return Ok(self.show(at, true));
        }
        let items =
            asked.cart.lines().iter().map(|(sku, quantity)| self.item(sku, *quantity, asked));
        let items = items.collect::<Result<Vec<_>, _>>()?;
        self.check_open(&items, asked)?;
        self.check_fits(&items, &[], asked)?;
        let (status, event) = asked.hold.map_or((Confirmed, OrderConfirmed), |_| (Held, OrderHeld));
        let id = new_id.ok_or("wrongly refused")?;
        let ends = asked.hold.map(|hold| self.now + hold.get());
        self.orders.push(Placed {
            id,
            asked: asked.clone(),
            first_buyer: asked.buyer.clone(),
            exchanged: false,
            extended: false,
            status,
            items,
            created: self.now,
            ends,
        });
        self.events.push(event);
        Ok(self.show(self.orders.len() - 1, false))
    }

    pub(super) fn act(&mut self, id: OrderId, action: &Action) -> Verdict {
        let at = self.orders.iter().position(|order| order.id == id).ok_or("UnknownOrder")?;
        let (key, request) = match action {
            Action::Return(it) => {
                (it.key, format!("{at} {:?} {}", it.cart.as_ref().map(lines), it.restock))
            }
            Action::Amend { cart, key } => (*key, format!("{at} {:?}", lines(cart))),
            Action::Exchange(it) => (
                it.key,
                format!("{at} {:?} {:?} {}", it.cart.as_ref().map(lines), it.buyer, it.restock),
            ),
            _ => (None, String::new()),
        };
        if self.is_repeat(key, &request)? {
            self.assert_swept(at);
            return Ok(self.show(at, true));
        }
        let receipt = key.map(|key| (key, request));
        if matches!(action, Action::Expire) && self.has_lapsed(&self.orders[at]) {
            self.set(at, Expired, self.orders[at].ends, OrderExpired);
        }
        self.assert_swept(at);
        let order = self.orders[at].clone();
        if let Action::Confirm { .. } | Action::Extend(_) | Action::Amend { .. } = action
            && order.status != Confirmed
        {
            self.check_not_cancelled(&order.items)?;
        }
        if let Action::Confirm { reacquire, paid_for: Some(cart) } = action
            && !order.exchanged
            && (order.status == Held
                || order.status == Confirmed
                || order.status == Expired && *reacquire)
        {
            let ordered = order.items.iter().map(|item| (item.sku.clone(), item.quantity));
            refuse_if(BTreeMap::from_iter(ordered) != lines(cart), "OrderChanged")?;
        }
        match (order.status, action) {
            (Held, Action::Confirm { .. }) => self.set(at, Confirmed, None, OrderConfirmed),
            (Held, Action::Cancel { .. }) | (Expired, Action::Cancel { is_final: true }) => {
                self.set(at, Cancelled, None, OrderCancelled);
            }
            (Held, Action::Amend { cart, .. }) => {
                self.amend(at, cart)?;
                self.receipts.extend(receipt);
            }
            (Confirmed, Action::Return(asked)) => {
                let any = self.take_back(at, asked)?;
                self.receipts.extend(receipt.filter(|_| any));
            }
            (Confirmed, Action::Exchange(asked)) => {
                self.exchange(at, asked)?;
                self.receipts.extend(receipt);
            }
            (Held, Action::Extend(seconds)) => {
                let ends = Some(self.now + seconds.get());
                refuse_if(ends > Some(order.created + 86_400), "HoldTooLong")?;
                if ends > order.ends || !order.extended {
                    self.orders[at].extended = true;
                    self.set(at, Held, ends.max(order.ends), OrderExtended);
                }
            }
            (Expired, Action::Confirm { reacquire: true, .. }) => {
                self.check_buyer(&order.items, &order.asked)?;
                self.check_fits(&order.items, &[], &order.asked)?;
                self.set(at, Confirmed, None, OrderConfirmed);
            }
            (_, Action::Return(_) | Action::Exchange(_)) => Err("OrderNotConfirmed")?,
            (_, Action::Expire)
            | (Confirmed, Action::Confirm { .. })
            | (Cancelled | Expired, Action::Cancel { .. }) => {}
            (Confirmed, _) => Err("OrderConfirmed")?,
            (Cancelled, _) => Err("OrderCancelled")?,
            (Expired, _) => Err("HoldExpired")?,
        }
        Ok(self.show(at, false))
    }

    /// Says whether anything came back.
    fn take_back(&mut self, at: usize, asked: &Return) -> Result<bool, &'static str> {
        let Placed { mut items, asked: Purchase { allocation, .. }, .. } = self.orders[at].clone();
        let all = kept(&items).map(|(sku, units)| (sku.clone(), units)).collect();
        let mut returning = asked.cart.as_ref().map_or(all, lines);
        returning.retain(|_, units| *units > 0);
        for (sku, units) in &returning {
            let item =
                items.iter_mut().find(|item| item.sku == *sku).ok_or("ReturnExceedsOrder")?;
            item.returned += units;
            refuse_if(item.returned > item.quantity, "ReturnExceedsOrder")?;
        }
        self.orders[at].items = items;
        self.events.extend((!returning.is_empty()).then_some(OrderReturned));
        let written_off = returning.iter().filter(|_| !asked.restock);
        self.write_off(written_off.map(|(sku, units)| (sku, *units)), &allocation);
        Ok(!returning.is_empty())
    }

    pub(super) fn write_off<'a>(
        &mut self,
        lines: impl Iterator<Item = (&'a Sku, i64)>,
        allocation: &Option<AllocationName>,
    ) {
        for (sku, units) in self.reach(lines) {
            if let Stocked { supplied: Some(supplied), shortfall, .. } =
                self.skus.get_mut(&sku).unwrap()
            {
                *supplied -= units;
                *shortfall = (*shortfall).min(*supplied);
                self.events.push(StockAdjusted);
            }
            if let Some(set_aside) =
                allocation.as_ref().and_then(|name| self.allocations.get_mut(name))
            {
                set_aside.units.entry(sku).and_modify(|listed| *listed -= units);
            }
        }
    }

    fn assert_swept(&self, at: usize) {
        assert!(!self.has_lapsed(&self.orders[at]), "a lapsed hold is answered for as if it stood");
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
