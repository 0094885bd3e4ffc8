//! Replacing a hold's lines, all or nothing.

use std::{collections::HashMap, sync::Arc};

use super::{admission, revision::Revision};
use crate::domain::{Amendment, Cart, Digest, Draft, Event, EventOrder, Item, Order, Stop};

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
    let before: HashMap<_, _> = hold.items.iter().map(|item| (&item.sku, item)).collect();
    let mut items = Vec::new();
    for (sku, quantity) in cart.lines() {
        // A line that does not grow keeps the terms that it was bought on.
        items.push(match before.get(sku).filter(|item| item.quantity >= *quantity) {
            Some(&item) => Item { quantity: *quantity, ..item.clone() },
            None => admission::new_item(draft, sku, *quantity, &hold.allocation)?,
        });
    }
    let first_lines = hold.first_lines().map(|(sku, quantity)| (sku.clone(), quantity)).collect();
    let amendment = Some(Amendment { last_at: draft.now, first_lines }.into());
    let revision =
        Revision::new(draft, Some(&hold), Order { items, amendment, ..Order::clone(&hold) })?;
    admission::check(draft, &revision, receipt.is_some())?;
    let previous_items = EventOrder::from(&*hold).items;
    revision.make(draft, |order| Event::OrderAmended { order, previous_items })
}
