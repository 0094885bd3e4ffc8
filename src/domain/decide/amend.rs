//! Replacing a hold's lines, all or nothing.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{books::Books, limits::units_by_sale, stop::Stop, windows::Privileges};
use crate::domain::{Amendment, Cart, Counts, Digest, Event, EventOrder, Item, Order, Sku};

impl Books {
    /// Only the added units meet the window and the stock. The limits judge the result.
    pub(super) fn amend(
        &mut self,
        hold: Arc<Order>,
        cart: &Cart,
        receipt: Option<(Digest, Digest)>,
    ) -> Result<Arc<Order>, Stop> {
        let before: HashMap<_, _> = hold.items.iter().map(|item| (&item.sku, item)).collect();
        let (mut items, mut added) = (Vec::new(), Vec::new());
        for line @ (sku, quantity) in cart.lines() {
            match before.get(sku).filter(|item| item.quantity >= *quantity) {
                Some(&item) => items.push(Item { quantity: *quantity, ..item.clone() }),
                None => {
                    added.push(self.new_item(line, &hold.allocation)?);
                    items.extend(added.last().cloned());
                }
            }
        }
        let changes = differences(&hold.items, &items);
        if changes.is_empty() {
            // Or a late retry would undo whatever amendment comes next.
            self.write_receipt(receipt);
            return Ok(hold);
        }
        let lines = changes.into_iter().map(|(sku, units)| (sku, Counts::held(units)));
        let transfer = self.transfer(lines, &hold.allocation);
        let [replaced, mut by_sale] =
            [&hold.items, &items].map(|items| units_by_sale(items, |item| item.quantity));

        self.check_allocation(&added, &hold.allocation)?;
        self.check_buyer(&units_by_sale(&added, |item| item.quantity), &hold.buyer)?;
        let (presale, allocation) = (hold.presale, &hold.allocation);
        let privileges = Privileges { presale, allocation, has_key: receipt.is_some() };
        self.check_open(&added, &transfer, privileges)?;
        self.check_limits(&by_sale, &replaced, &hold.buyer)?;
        self.check_stock(&transfer)?;
        self.check_waitlists(&transfer, &added, receipt.is_some())?;

        replaced.into_iter().for_each(|(sale, units)| *by_sale.entry(sale).or_default() -= units);
        if receipt.is_some() {
            self.reload_if_batch_enables(&transfer, &by_sale, &hold.buyer)?;
        }
        self.move_units(&transfer, self.needs_to_count(&by_sale))?;
        self.count_against(by_sale, &hold.buyer);
        self.write_receipt(receipt);
        let amendment = Amendment { last_at: self.state.now, first_lines: hold.first_lines() };
        let previous_items = EventOrder::from(&*hold).items;
        let order = Order { items, amendment: Some(amendment.into()), ..Order::clone(&hold) };
        Ok(self.write_order(order, |order| Event::OrderAmended { order, previous_items }))
    }
}

fn differences<'a>(before: &'a [Item], after: &'a [Item]) -> BTreeMap<&'a Sku, i64> {
    let mut units = BTreeMap::from_iter(after.iter().map(|item| (&item.sku, item.quantity)));
    before.iter().for_each(|item| *units.entry(&item.sku).or_default() -= item.quantity);
    units.retain(|_, units| *units != 0);
    units
}
