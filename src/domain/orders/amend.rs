//! Replacing a hold's lines, all or nothing.

use std::{collections::HashMap, sync::Arc};

use super::{admission, revision::Revision};
use crate::domain::{
    Amendment, Cart, Digest, Draft, Event, EventOrder, Item, Order, Sku, Status, Stop,
};

pub fn amend(
    draft: &mut Draft,
    hold: Arc<Order>,
    cart: &Cart,
    receipt: Option<(Digest, Digest)>,
) -> Result<Arc<Order>, Stop> {
    // Even if nothing changes, or a late retry would undo whatever amendment comes next.
    draft.keep_receipt(receipt);
    if cart.has_just(hold.lines()) {
        return Ok(hold);
    }
    let amended = with_lines(draft, &hold, cart.lines())?;
    let revision = Revision::new(draft, Some(&hold), amended)?;
    admission::check(draft, &revision, receipt.is_some())?;
    let previous_items = EventOrder::from(&*hold).items;
    revision.make(draft, |order| Event::OrderAmended { order, previous_items })
}

/// The order with `lines` in place of what its buyer has. Units that were returned stay on record.
pub fn with_lines(draft: &Draft, order: &Order, lines: &[(Sku, i64)]) -> Result<Order, Stop> {
    let mut before: HashMap<_, _> = order.items.iter().map(|item| (&item.sku, item)).collect();
    let mut items = Vec::new();
    for (sku, kept) in lines {
        let old = before.remove(sku);
        // A line that does not grow keeps the terms that it was bought on.
        let terms = match old.filter(|old| old.kept() >= *kept) {
            Some(old) => old.clone(),
            None => admission::new_item(draft, sku, *kept, &order.allocation)?,
        };
        let returned = old.map_or(0, |old| old.returned);
        items.push(Item { quantity: kept + returned, returned, ..terms });
    }
    let dropped =
        order.items.iter().filter(|old| old.returned > 0 && before.contains_key(&old.sku));
    items.extend(dropped.map(|old| Item { quantity: old.returned, ..old.clone() }));

    let amendment = Amendment {
        last_at: draft.now,
        is_exchange: order.status == Status::Confirmed,
        first_lines: order.first_lines().map(|(sku, quantity)| (sku.clone(), quantity)).collect(),
    };
    Ok(Order { items, amendment: Some(amendment.into()), ..order.clone() })
}
