//! An order as its events show it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::domain::{AllocationName, Buyer, Order, OrderId, Reference, Sku};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EventOrder {
    pub order_id: OrderId,
    /// The order's lines. In `order.returned`, the units returned this time.
    pub items: Vec<EventItem>,
    #[schema(required)]
    pub buyer: Option<Buyer>,
    #[schema(required)]
    pub reference: Option<Reference>,
    /// Left out unless true.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub presale: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocation: Option<AllocationName>,
    /// How often the order had changed hands. A stored event has this in place of its buyer.
    #[serde(skip)]
    pub transfers: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EventItem {
    pub sku: Sku,
    pub quantity: i64,
}

impl From<&Order> for EventOrder {
    fn from(order: &Order) -> EventOrder {
        let items = order.items.iter();
        EventOrder {
            order_id: order.id,
            items: items.map(|i| EventItem { sku: i.sku.clone(), quantity: i.quantity }).collect(),
            buyer: order.buyer.clone(),
            reference: order.reference.clone(),
            presale: order.presale,
            allocation: order.allocation.clone(),
            transfers: order.past_buyers.len(),
        }
    }
}
