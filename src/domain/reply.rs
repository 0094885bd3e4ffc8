//! What a command that succeeds comes back with.

use std::sync::Arc;

use crate::domain::{Allocation, Draw, Entry, Listing, Order, OrderId, Rules, SaleName};

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Order { order: Arc<Order>, replayed: bool },
    Sku(Box<Listing>),
    Adjusted { listings: Vec<Listing>, replayed: bool },
    Sale(SaleName, Rules),
    Allocation { allocation: Allocation, replayed: bool },
    Entry { entry: Arc<Entry>, replayed: bool },
    Draw(Box<Draw>),
    Deleted,
}

impl Reply {
    /// The order to look up, if it is not known whether this reply's commit landed.
    pub fn order_id(&self) -> Option<OrderId> {
        if let Reply::Order { order, .. } = self { Some(order.id) } else { None }
    }

    pub fn is_replay(&self) -> bool {
        match self {
            Reply::Order { replayed, .. }
            | Reply::Adjusted { replayed, .. }
            | Reply::Allocation { replayed, .. }
            | Reply::Entry { replayed, .. } => *replayed,
            _ => false,
        }
    }
}
