//! Purchases: the window, the limits, and the stock.

use std::sync::Arc;

use super::{
    books::Books,
    limits::{UnitsBySale, units_by_sale},
    stop::Stop,
    transfer::Transfer,
    windows::Privileges,
};
use crate::domain::{
    AllocationName, Counts, EntryId, Event, Item, Order, OrderId, Purchase, Refusal, Reply, Sku,
    Status, Version,
};

impl Books {
    pub(super) fn buy(&mut self, purchase: &Purchase) -> Result<Reply, Stop> {
        if let Some(id) = purchase.key.and_then(|key| self.state.keyed_orders.get(&key)) {
            return self.replay(*id, purchase);
        }
        let Purchase { cart, buyer, allocation, presale, .. } = purchase;
        let items = cart.lines().iter().map(|line| self.new_item(line, allocation));
        let items = items.collect::<Result<Vec<_>, Refusal>>()?;
        let taken = if purchase.hold.is_some() { Counts::held } else { Counts::sold };
        let lines = items.iter().map(|item| (&item.sku, taken(item.quantity)));
        let transfer = self.transfer(lines, allocation);
        let by_sale = units_by_sale(&items, |item| item.quantity);

        self.check_allocation(&items, allocation)?;
        self.check_buyer(&by_sale, buyer)?;
        let privileges =
            Privileges { presale: *presale, allocation, has_key: purchase.key.is_some() };
        self.check_open(&items, &transfer, privileges)?;
        self.check_limits(&by_sale, &UnitsBySale::new(), buyer)?;
        self.check_stock(&transfer)?;
        self.check_waitlists(&transfer, &items, purchase.key.is_some())?;
        if purchase.key.is_some() {
            self.reload_if_batch_enables(&transfer, &by_sale, buyer)?;
        }
        let order = self.place(purchase, items, &transfer, by_sale, None)?;
        Ok(Reply::Order { order, replayed: false })
    }

    /// Makes an order that every rule allows.
    pub(super) fn place(
        &mut self,
        purchase: &Purchase,
        items: Vec<Item>,
        transfer: &Transfer,
        by_sale: UnitsBySale,
        entry_id: Option<EntryId>,
    ) -> Result<Arc<Order>, Stop> {
        let Purchase { buyer, allocation, presale, .. } = purchase;
        self.move_units(transfer, self.needs_to_count(&by_sale))?;
        self.count_against(by_sale, buyer);
        let now = self.state.now;
        let expires_at = purchase.hold.map(|hold| now.plus_seconds(hold.get()));
        let order = Order {
            id: self.new_order_id(),
            status: if expires_at.is_some() { Status::Held } else { Status::Confirmed },
            buyer: buyer.clone(),
            reference: purchase.reference.clone(),
            items,
            created_at: now,
            confirmed_at: expires_at.is_none().then_some(now),
            expires_at,
            lapsed_at: None,
            presale: *presale,
            allocation: allocation.clone(),
            entry_id,
            amendment: None,
            key: purchase.key,
            hold_seconds: purchase.hold.map(|hold| hold.get() as i32),
            reacquired: false,
            version: Version::NONE,
        };
        if let Some(key) = order.key {
            self.state.keyed_orders.put(key, order.id);
        }
        Ok(self.write_order(order, |order| match expires_at {
            Some(expires_at) => Event::OrderHeld { order, expires_at },
            None => Event::OrderConfirmed { order, previous_status: None },
        }))
    }

    /// A line on its SKU's terms as they are now.
    pub(super) fn new_item(
        &self,
        (sku, quantity): &(Sku, i64),
        allocation: &Option<AllocationName>,
    ) -> Result<Item, Refusal> {
        let product = self.product(sku)?;
        if product.terms.archived || self.rules(&product.sale).archived {
            return Err(Refusal::Archived(sku.clone()));
        }
        let counts_as = if self.covers(allocation, sku) { 0 } else { product.terms.counts_as };
        let sale = product.sale.clone();
        Ok(Item { sku: sku.clone(), quantity: *quantity, returned: 0, sale, counts_as })
    }

    fn replay(&self, id: OrderId, purchase: &Purchase) -> Result<Reply, Stop> {
        let order = self.state.orders.get(&id).expect("a key comes with its order");
        let mut lines = order.first_lines();
        lines.sort_unstable();
        let same = lines == purchase.cart.sorted()
            && order.buyer == purchase.buyer
            && order.reference == purchase.reference
            && order.hold_seconds.map(i64::from) == purchase.hold.map(|hold| hold.get())
            && (order.presale, &order.allocation) == (purchase.presale, &purchase.allocation);
        if !same {
            return Err(Refusal::KeyReused.into());
        }
        self.check_not_lapsed(order)?;
        Ok(Reply::Order { order: order.clone(), replayed: true })
    }
}
