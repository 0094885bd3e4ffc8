//! The model's amendments and exchanges.

use std::collections::BTreeMap;

use super::{Model, Placed, admission::Refused, counts::kept, refuse_if};
use crate::domain::{EventKind::*, *};

impl Model {
    pub(super) fn amend(&mut self, at: usize, cart: &Cart) -> Result<(), Refused> {
        let order @ Placed { items: before, asked, .. } = &self.orders[at];
        let items = self.with_lines(order, cart.lines())?;
        let change = difference(&items, before);
        if !change.is_empty() {
            self.check_open(&grown(&items, &change), asked)?;
            self.check_fits(&items, before, asked)?;
            self.orders[at].items = items;
            self.events.push(OrderAmended);
        }
        Ok(())
    }

    pub(super) fn exchange(&mut self, at: usize, wanted: &Exchange) -> Result<(), Refused> {
        let order = self.orders[at].clone();
        let has = kept(&order.items).filter(|(_, units)| *units > 0);
        let has = Vec::from_iter(has.map(|(sku, units)| (sku.clone(), units)));
        refuse_if(has.is_empty(), "OrderReturned")?;
        let is_new = |lines: &&[(Sku, i64)]| {
            lines.len() != has.len() || lines.iter().any(|it| !has.contains(it))
        };
        let lines = wanted.cart.as_ref().map(Cart::lines).filter(is_new);
        let items = self.with_lines(&order, lines.unwrap_or(&has))?;
        let asked = Purchase {
            buyer: wanted.buyer.clone().or(order.asked.buyer.clone()),
            ..order.asked.clone()
        };
        let is_transfer = asked.buyer != order.asked.buyer;
        refuse_if(lines.is_none() && !is_transfer, "BadExchange")?;

        let change = difference(&items, &order.items);
        let added = grown(&items, &change);
        self.check_not_cancelled(&added)?;
        self.check_buyer(&added, &asked)?;
        self.check_windows(&added, &order.items, &asked)?;
        self.check_limits(&items, if is_transfer { &[] } else { &order.items[..] }, &asked)?;
        let change = change.iter().map(|(sku, units)| (sku, *units));
        let (lost, moved): (Vec<_>, Vec<_>) =
            change.partition(|(_, units)| *units < 0 && !wanted.restock);
        self.check_stock(&self.reach(moved), &asked.allocation)?;

        self.events.push(OrderExchanged);
        self.write_off(lost.into_iter().map(|(sku, units)| (sku, -units)), &asked.allocation);
        self.orders[at] = Placed { items, asked, exchanged: true, ..order };
        Ok(())
    }

    /// `lines` are what its buyer is to keep.
    fn with_lines(&self, order: &Placed, lines: &[(Sku, i64)]) -> Result<Vec<Item>, Refused> {
        let mut items = Vec::new();
        for (sku, units) in lines {
            let old = order.items.iter().find(|old| old.sku == *sku);
            let returned = old.map_or(0, |old| old.returned);
            let quantity = units + returned;
            let terms = match old.filter(|old| old.quantity >= quantity) {
                Some(old) => old.clone(),
                None => self.item(sku, quantity, &order.asked)?,
            };
            items.push(Item { quantity, returned, ..terms });
        }
        for old in order.items.iter().filter(|old| old.returned > 0) {
            if lines.iter().all(|(sku, _)| *sku != old.sku) {
                items.push(Item { quantity: old.returned, ..old.clone() });
            }
        }
        Ok(items)
    }
}

/// How many more of each line are kept, where that is not 0.
fn difference(after: &[Item], before: &[Item]) -> BTreeMap<Sku, i64> {
    let mut change = BTreeMap::new();
    for (sku, units) in kept(after).chain(kept(before).map(|(sku, units)| (sku, -units))) {
        *change.entry(sku.clone()).or_default() += units;
    }
    change.retain(|_, units| *units != 0);
    change
}

fn grown(items: &[Item], change: &BTreeMap<Sku, i64>) -> Vec<Item> {
    items.iter().filter(|item| change.get(&item.sku) > Some(&0)).cloned().collect()
}
