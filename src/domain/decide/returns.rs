//! Taking back units of a confirmed order, to sell them again or to write them off.

use std::{collections::HashMap, sync::Arc};

use super::{
    books::Books,
    limits::units_by_sale,
    stop::Stop,
    transfer::{Move, Transfer},
};
use crate::domain::{
    Cart, Counts, Digest, Event, EventItem, EventOrder, Item, Order, Reason, Refusal, Return,
    Supply,
};

impl Books {
    pub(super) fn take_back(
        &mut self,
        order: Arc<Order>,
        Return { cart, restock, reason, .. }: &Return,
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
        let lines = returned.iter().map(|item| (&item.sku, Counts::sold(-units(item))));
        let transfer = self.transfer(lines, &order.allocation);
        let written_off = transfer.moves.iter().filter(|_| !restock);
        let needs = written_off.flat_map(|it| self.every_segment(&it.sku)).collect();

        self.move_units(&transfer, needs)?;
        self.add_to_totals(units_by_sale(&returned, |item| -units(item)), &order.buyer);
        self.write_receipt(receipt);
        let mut after = Order::clone(&order);
        after.items.iter_mut().for_each(|item| item.returned += units(item));
        let items = returned.iter().map(|i| EventItem { sku: i.sku.clone(), quantity: units(i) });
        let items = items.collect();
        let after = self.write_order(after, |all| Event::OrderReturned {
            order: EventOrder { items, ..all },
            reason: reason.clone(),
        });
        if !restock {
            self.write_off(&transfer, reason);
        }
        Ok(after)
    }

    /// Takes the units that `returned` has just brought back out of the supply.
    fn write_off(&mut self, returned: &Transfer, reason: &Option<Reason>) {
        for Move { sku, change, .. } in &returned.moves {
            // A damaged unit was a real one, so it settles nothing. But no more can be missing than is left.
            let Supply { supplied, shortfall, .. } = self.existing(sku).supply();
            let shortfall = (supplied + change.sold - shortfall).clamp(-shortfall, 0);
            let lost = Counts { sold: 0, shortfall, ..change.times(-1) };
            self.even_out(sku, lost);
            if let Some(name) = &returned.allocation
                && let Some(item) = self.write_allocation(name).item_mut(sku)
            {
                item.quantity -= change.allocated;
                item.remaining -= change.allocated;
            }
            if self.existing(sku).terms.capped {
                let allocation = returned.allocation.clone().filter(|_| change.allocated > 0);
                self.write_adjustment(sku, lost, reason, allocation);
            }
        }
    }
}
