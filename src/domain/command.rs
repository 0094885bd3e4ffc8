//! Every change that can be asked for, and what comes back.

use std::sync::Arc;

use super::{
    Buyer, BuyerLimit, Cart, Delta, Digest, HoldSeconds, Listing, Order, OrderId, Reason,
    Reference, Rules, SaleName, Segments, Sku, Status, Time, Units,
};

#[derive(Clone, Debug)]
pub enum Command {
    Buy(Purchase),
    Order(OrderId, Action),
    CreateSku {
        sku: Sku,
        stock: Units,
        sale: Option<SaleName>,
        segments: Segments,
    },
    UpdateSku {
        sku: Sku,
        sale: Option<Option<SaleName>>,
        segments: Option<Segments>,
    },
    Adjust(Adjustment),
    CreateSale(SaleName, RulesPatch),
    UpdateSale(SaleName, RulesPatch),
    /// Fences the purchases that were decided before a sale's end, and have not landed.
    Seal(SaleName),
}

/// Work that nobody asked for, and that must be done before some command can be answered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chore {
    Expire(OrderId),
    Seal(SaleName),
}

impl From<Chore> for Command {
    fn from(chore: Chore) -> Command {
        match chore {
            Chore::Expire(id) => Command::Order(id, Action::Expire),
            Chore::Seal(sale) => Command::Seal(sale),
        }
    }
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
    /// Does nothing unless the hold has lapsed.
    Expire,
}

impl Action {
    /// If not, the order's status alone gives the answer.
    pub(super) fn may_change(&self, order: &Order) -> bool {
        match (self, order.status) {
            (Action::Return { .. }, status) => status == Status::Confirmed,
            (Action::Confirm { reacquire }, Status::Expired) => *reacquire,
            (_, status) => status == Status::Held,
        }
    }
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
    /// The order lines that it carries itself.
    pub fn lines(&self) -> usize {
        match self {
            Command::Buy(Purchase { cart, .. })
            | Command::Order(_, Action::Return { cart: Some(cart), .. }) => cart.lines().len(),
            _ => 1,
        }
    }
}

impl Reply {
    /// The order to look up, if it is not known whether this reply's commit landed.
    pub fn order_id(&self) -> Option<OrderId> {
        if let Reply::Order { order, .. } = self { Some(order.id) } else { None }
    }

    pub fn is_replay(&self) -> bool {
        matches!(self, Reply::Order { replayed: true, .. } | Reply::Sku { replayed: true, .. })
    }
}
