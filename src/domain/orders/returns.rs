//! Taking back units of a confirmed order, to sell them again or to write them off.

use std::{collections::HashMap, sync::Arc};

use super::revision::Revision;
use crate::domain::{
    Cart, Counts, Digest, Draft, Event, EventItem, EventOrder, Order, Reason, Refusal, Stop,
    allocations::guests,
    stock::{moves, supply},
};

#[derive(Clone, Debug)]
pub struct Return {
    /// No cart means all that remains.
    pub cart: Option<Cart>,
    /// If not, the units are written off.
    pub restock: bool,
    pub reason: Option<Reason>,
    pub key: Option<Digest>,
}

pub fn take_back(
    draft: &mut Draft,
    order: Arc<Order>,
    asked: &Return,
    receipt: Option<(Digest, Digest)>,
) -> Result<Arc<Order>, Stop> {
    let mut returning: HashMap<_, _> = order.items.iter().map(|it| (&it.sku, it.kept())).collect();
    if let Some(cart) = &asked.cart {
        for (sku, quantity) in cart.lines() {
            let remaining = returning.get(sku).copied().unwrap_or(0);
            if *quantity > remaining {
                return Err(Refusal::ReturnExceedsOrder { sku: sku.clone(), remaining }.into());
            }
        }
        returning = cart.lines().iter().map(|(sku, quantity)| (sku, *quantity)).collect();
    }
    let mut after = Order::clone(&order);
    let mut returned = Vec::new();
    for item in &mut after.items {
        if let Some(&quantity @ 1..) = returning.get(&item.sku) {
            item.returned += quantity;
            returned.push(EventItem { sku: item.sku.clone(), quantity });
        }
    }
    if returned.is_empty() {
        return Ok(order.clone());
    }

    draft.keep_receipt(receipt);
    let after =
        Revision::new(draft, Some(&order), after)?.make(draft, |all| Event::OrderReturned {
            order: EventOrder { items: returned.clone(), ..all },
            reason: asked.reason.clone(),
            written_off: !asked.restock,
        })?;
    if !asked.restock {
        write_off(draft, &order, &returned, &asked.reason)?;
    }
    Ok(after)
}

/// Takes the units that have just come back out of the supply, with their parts.
pub fn write_off(
    draft: &mut Draft,
    order: &Order,
    returned: &[EventItem],
    reason: &Option<Reason>,
) -> Result<(), Stop> {
    let lines = returned.iter().map(|line| (&line.sku, Counts::sold(-line.quantity)));
    let mut came_back = moves::of_lines(draft, lines)?;
    guests::draw_on(guests::open(draft, &order.allocation)?, &mut came_back);
    guests::write_off(draft, &order.allocation, &came_back)?;
    let first_entry = draft.change.ledger.len();
    for back in came_back {
        let allocation = order.allocation.clone().filter(|_| back.change.allocated > 0);
        supply::write_off(draft, &back.sku, back.change, reason, allocation)?;
    }
    for entry in &mut draft.change.ledger[first_entry..] {
        entry.order_id = Some(order.id);
    }
    Ok(())
}
