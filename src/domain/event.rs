//! The record of one change.

use serde::Serialize;
use serde_json::Value;

use super::OrderId;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, sqlx::Type, utoipa::ToSchema)]
#[sqlx(type_name = "event_kind", rename_all = "snake_case")]
pub enum EventKind {
    #[serde(rename = "sku.created")]
    SkuCreated,
    #[serde(rename = "sku.updated")]
    SkuUpdated,
    #[serde(rename = "sale.created")]
    SaleCreated,
    #[serde(rename = "sale.updated")]
    SaleUpdated,
    #[serde(rename = "stock.adjusted")]
    StockAdjusted,
    #[serde(rename = "order.held")]
    OrderHeld,
    #[serde(rename = "order.confirmed")]
    OrderConfirmed,
    #[serde(rename = "order.extended")]
    OrderExtended,
    #[serde(rename = "order.cancelled")]
    OrderCancelled,
    #[serde(rename = "order.expired")]
    OrderExpired,
    #[serde(rename = "order.returned")]
    OrderReturned,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub kind: EventKind,
    pub order: Option<OrderId>,
    /// The fields that the order's row cannot supply later. A new order has none.
    pub details: Option<Value>,
}
