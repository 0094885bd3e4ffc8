//! Purchases: the window, the buyer's limit, and the stock.

use std::collections::BTreeMap;

use super::{Books, Stop};
use crate::domain::{
    Buyer, Counts, EventKind, Item, LockKey, Need, Order, OrderId, Purchase, Refusal, Reply,
    SaleName, SaleUse, Sku, Snapshot, State, Status,
};

impl Books {
    pub(super) fn buy(&mut self, purchase: &Purchase) -> Result<Reply, Stop> {
        if let Some(id) = purchase.key.and_then(|key| self.by_key.get(&key)) {
            return self.replay(*id, purchase);
        }
        let item = |(sku, quantity): &(Sku, i64)| {
            let sale = self.product(sku)?.sale.clone();
            Ok(Item { sku: sku.clone(), quantity: *quantity, returned: 0, sale })
        };
        let items = purchase.cart.lines().iter().map(item).collect::<Result<Vec<_>, Refusal>>()?;
        let by_sale = units_by_sale(&items);
        self.check_buyer(&by_sale, &purchase.buyer)?;
        if purchase.key.is_some() && by_sale.keys().any(|sale| self.just_ended(sale)) {
            // This may repeat a request that came in time and is still committing: wait for its lock.
            self.require(self.every_segment(&items[0].sku)?.collect())?;
        }
        self.check_windows(&by_sale)?;
        self.check_limits(&by_sale, &purchase.buyer)?;
        self.check_stock(&items)?;

        let mut needs: Vec<_> = self.limited(&by_sale).collect();
        for item in &items {
            match self.product(&item.sku)?.having(item.quantity) {
                0 => needs.extend(self.every_segment(&item.sku)?),
                choices => needs.push(Need::AnySegment(item.sku.clone(), choices)),
            }
        }
        self.require(needs)?;

        for item in &items {
            let (held, sold) = purchase.hold.map_or((0, item.quantity), |_| (item.quantity, 0));
            self.take(&item.sku, Counts { stock: -item.quantity, held, sold });
        }
        self.count_against(&by_sale, &purchase.buyer);
        let now = self.state.now;
        let (status, kind) = match purchase.hold {
            Some(_) => (Status::Held, EventKind::OrderHeld),
            None => (Status::Confirmed, EventKind::OrderConfirmed),
        };
        let order = Order {
            id: self.new_order_id(),
            status,
            buyer: purchase.buyer.clone(),
            reference: purchase.reference.clone(),
            items,
            created_at: now,
            confirmed_at: purchase.hold.is_none().then_some(now),
            expires_at: purchase.hold.map(|hold| now.plus_seconds(hold.get())),
            key: purchase.key,
            hold_seconds: purchase.hold.map(|hold| hold.get() as i32),
            reacquired: false,
        };
        self.by_key.extend(order.key.map(|key| (key, order.id)));
        Ok(Reply::Order { order: self.write_order(order, kind, None), replayed: false })
    }

    fn replay(&mut self, id: OrderId, purchase: &Purchase) -> Result<Reply, Stop> {
        let order = &self.state.orders[&id];
        let mut lines: Vec<_> = order.items.iter().map(|item| (&item.sku, item.quantity)).collect();
        lines.sort_unstable();
        let same = lines == purchase.cart.sorted()
            && order.buyer == purchase.buyer
            && order.reference == purchase.reference
            && order.hold_seconds.map(i64::from) == purchase.hold.map(|hold| hold.get());
        if !same {
            return Err(Refusal::KeyReused.into());
        }
        Ok(Reply::Order { order: self.expire_if_overdue(id)?, replayed: true })
    }

    /// From one held segment if any has enough, or else from the sum of them all.
    fn take(&mut self, sku: &Sku, change: Counts) {
        let held = self.held.segments(sku);
        let product = self.product_mut(sku);
        match product.having(-change.stock) & held {
            0 => self.shift(sku, change),
            choices => {
                let segment = choices.trailing_zeros();
                let row = &mut product.rows[segment as usize];
                row.counts = row.counts + change;
                self.write_segments(sku, 1 << segment);
            }
        }
    }

    fn limit(&self, sale: &SaleName) -> Option<i64> {
        self.state.sales[sale].rules.per_buyer_limit
    }

    pub(super) fn limited(&self, by_sale: &UnitsBySale) -> impl Iterator<Item = Need> {
        let limited = by_sale.keys().filter(|sale| self.limit(sale).is_some());
        limited.map(|sale| Need::Key(LockKey::Sale(sale.clone())))
    }

    pub(super) fn check_buyer(
        &self,
        by_sale: &UnitsBySale,
        buyer: &Option<Buyer>,
    ) -> Result<(), Refusal> {
        match by_sale.keys().find(|sale| buyer.is_none() && self.limit(sale).is_some()) {
            Some(sale) => Err(Refusal::BuyerRequired(sale.clone())),
            None => Ok(()),
        }
    }

    fn just_ended(&self, sale: &SaleName) -> bool {
        let Snapshot { now, lease_micros, .. } = self.state;
        let end = self.state.sales[sale].rules.ends_at;
        end.is_some_and(|end| end <= now && now < end.plus_micros(lease_micros))
    }

    fn check_windows(&self, by_sale: &UnitsBySale) -> Result<(), Refusal> {
        by_sale.keys().try_for_each(|sale| {
            let rules = self.state.sales[sale].rules;
            match (rules.closed(self.state.now), rules.starts_at) {
                (None, _) => Ok(()),
                (Some(State::Upcoming), Some(at)) => Err(Refusal::SaleNotStarted(sale.clone(), at)),
                (Some(State::Paused), _) => Err(Refusal::SalePaused(sale.clone())),
                (Some(_), _) => Err(Refusal::SaleEnded(sale.clone())),
            }
        })
    }

    pub(super) fn check_limits(
        &self,
        by_sale: &UnitsBySale,
        buyer: &Option<Buyer>,
    ) -> Result<(), Refusal> {
        for (sale, units) in by_sale {
            let (Some(limit), Some(buyer)) = (self.limit(sale), buyer) else { continue };
            let has = self.state.totals.get(&(sale.clone(), buyer.clone())).copied().unwrap_or(0);
            if has + units > limit {
                return Err(Refusal::BuyerLimitReached { sale: sale.clone(), limit, has });
            }
        }
        Ok(())
    }

    pub(super) fn check_stock(&self, items: &[Item]) -> Result<(), Refusal> {
        items.iter().try_for_each(|item| self.check_units(&item.sku, item.quantity))
    }

    /// Segments that others hold can only have lost stock since the load, or the fence will say so.
    pub(super) fn check_units(&self, sku: &Sku, wanted: i64) -> Result<(), Refusal> {
        let product = self.product(sku)?;
        let counts = product.counts();
        if counts.stock >= wanted {
            return Ok(());
        }
        let state = self.rules(&product.sale).state(counts, self.state.now);
        Err(Refusal::InsufficientStock { sku: sku.clone(), stock: counts.stock, wanted, state })
    }

    pub(super) fn count_against(&mut self, by_sale: &UnitsBySale, buyer: &Option<Buyer>) {
        for (sale, units) in by_sale {
            self.use_sale(sale, self.limit(sale).map_or(SaleUse::Read, |_| SaleUse::Counted));
            self.add_to_total(sale, buyer, *units);
        }
    }

    pub(super) fn add_to_total(&mut self, sale: &SaleName, buyer: &Option<Buyer>, units: i64) {
        if let Some(buyer) = buyer {
            *self.state.totals.entry((sale.clone(), buyer.clone())).or_default() += units;
        }
    }
}

type UnitsBySale = BTreeMap<SaleName, i64>;

pub(super) fn units_by_sale(items: &[Item]) -> UnitsBySale {
    let mut by_sale = UnitsBySale::new();
    for item in items {
        if let Some(sale) = &item.sale {
            *by_sale.entry(sale.clone()).or_default() += item.quantity;
        }
    }
    by_sale
}
