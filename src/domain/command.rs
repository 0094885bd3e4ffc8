//! Every change that can be asked for, and what comes back.

use std::sync::Arc;

use super::{
    Buyer, BuyerLimit, Cart, Delta, Digest, HoldSeconds, Listing, Order, OrderId, Reason,
    Reference, Rules, SaleName, Segments, Sku, Time, Units,
};

#[derive(Clone, Debug)]
pub enum Command {
    Buy(Purchase),
    Order(OrderId, Action),
    CreateSku { sku: Sku, stock: Units, sale: Option<SaleName>, segments: Segments },
    UpdateSku { sku: Sku, sale: Option<Option<SaleName>>, segments: Option<Segments> },
    Adjust(Adjustment),
    CreateSale(SaleName, RulesPatch),
    UpdateSale(SaleName, RulesPatch),
}

#[derive(Clone, Debug)]
pub struct Purchase {
    pub cart: Cart,
    pub buyer: Option<Buyer>,
    pub reference: Option<Reference>,
    pub hold: Option<HoldSeconds>,
    pub key: Option<Digest>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Confirm {
        reacquire: bool,
    },
    Cancel,
    Extend(HoldSeconds),
    /// No cart means all that remains.
    Return {
        cart: Option<Cart>,
        key: Option<Digest>,
    },
    /// Does nothing unless the hold is overdue.
    Expire,
}

#[derive(Clone, Debug)]
pub struct Adjustment {
    pub sku: Sku,
    pub change: Change,
    pub reason: Option<Reason>,
    pub key: Option<Digest>,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    By(Delta),
    To { stock: Units, expected: Units },
}

/// `None` leaves a rule alone, and `Some(None)` clears it.
#[derive(Clone, Copy, Debug)]
pub struct RulesPatch {
    pub per_buyer_limit: Option<Option<BuyerLimit>>,
    pub starts_at: Option<Option<Time>>,
    pub ends_at: Option<Option<Time>>,
    pub paused: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Order { order: Arc<Order>, replayed: bool },
    Sku { listing: Listing, replayed: bool },
    Sale(SaleName, Rules),
}

impl Command {
    /// How much of a batch the command takes, as far as can be told before its load.
    pub fn lines(&self) -> usize {
        match self {
            Command::Buy(Purchase { cart, .. })
            | Command::Order(_, Action::Return { cart: Some(cart), .. }) => cart.lines().len(),
            _ => 1,
        }
    }
}
