//! Purchases.

use std::sync::Arc;

use super::{admission, revision::Revision};
use crate::domain::{
    Actor, AllocationName, Buyer, Cart, Digest, Draft, EntryId, Event, HoldSeconds, Order, Read,
    Reads, Reference, Refusal, Reply, Status, Stop, Version,
};

#[derive(Clone, Debug)]
pub struct Purchase {
    pub cart: Cart,
    pub buyer: Option<Buyer>,
    pub reference: Option<Reference>,
    pub hold: Option<HoldSeconds>,
    pub presale: bool,
    pub allocation: Option<AllocationName>,
    pub key: Option<Digest>,
    /// Whose key asks. Purchases come in crowds, so they are spared the box of `Command::Signed`.
    pub actor: Option<Actor>,
}

pub fn reads(reads: &mut Reads, purchase: &Purchase) {
    reads.all.extend(purchase.key.map(Read::KeyedOrder));
    reads.all.extend(purchase.allocation.clone().map(Read::Allocation));
    reads.new_lines(purchase.cart.skus(), purchase.buyer.as_ref());
}

pub fn buy(draft: &mut Draft, purchase: &Purchase) -> Result<Reply, Stop> {
    if let Some(first) = draft.order_with_key(purchase.key)? {
        return replay(draft, first, purchase);
    }
    let revision = new_order(draft, purchase, None)?;
    admission::check(draft, &revision, purchase.key.is_some())?;
    let order = place(draft, revision)?;
    if let Some(actor) = &purchase.actor {
        draft.change.sign(actor);
    }
    Ok(Reply::Order { order, replayed: false })
}

/// The order that a purchase would make, or an offer to an entry.
pub fn new_order(
    draft: &mut Draft,
    purchase: &Purchase,
    entry_id: Option<EntryId>,
) -> Result<Revision, Stop> {
    let lines = purchase.cart.lines().iter();
    let items = lines
        .map(|(sku, quantity)| admission::new_item(draft, sku, *quantity, &purchase.allocation));
    let items = items.collect::<Result<_, _>>()?;
    let expires_at = purchase.hold.map(|hold| draft.now.plus_seconds(hold.get()));
    let order = Order {
        id: draft.new_order_id(),
        status: if expires_at.is_some() { Status::Held } else { Status::Confirmed },
        buyer: purchase.buyer.clone(),
        erased: false,
        reference: purchase.reference.clone(),
        items,
        created_at: draft.now,
        confirmed_at: expires_at.is_none().then_some(draft.now),
        expires_at,
        lapsed_at: None,
        presale: purchase.presale,
        allocation: purchase.allocation.clone(),
        entry_id,
        amendment: None,
        past_buyers: Vec::new(),
        key: purchase.key,
        hold_seconds: purchase.hold.map(|hold| hold.get() as i32),
        reacquired: false,
        in_payment: false,
        version: Version::NONE,
    };
    Revision::new(draft, None, order)
}

pub fn place(draft: &mut Draft, new: Revision) -> Result<Arc<Order>, Stop> {
    match new.after.expires_at {
        Some(expires_at) => new.make(draft, |order| Event::OrderHeld { order, expires_at }),
        None => new.make(draft, |order| Event::OrderConfirmed { order, previous_status: None }),
    }
}

fn replay(draft: &Draft, first: &Arc<Order>, purchase: &Purchase) -> Result<Reply, Stop> {
    let is_same = purchase.cart.has_just(first.first_lines())
        && *first.first_buyer() == purchase.buyer
        && first.reference == purchase.reference
        && first.hold_seconds.map(i64::from) == purchase.hold.map(HoldSeconds::get)
        && first.presale == purchase.presale
        && first.allocation == purchase.allocation;
    if !is_same {
        return Err(Refusal::KeyReused.into());
    }
    admission::check_not_lapsed(draft, first)?;
    Ok(Reply::Order { order: first.clone(), replayed: true })
}
