//! Why a command is turned down. A purchase meets the first of these that applies.

use super::{OrderId, SaleName, Sku, State, Status, Time};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("this Idempotency-Key was used for a different request")]
    KeyReused,
    #[error("there is no SKU `{0}`")]
    UnknownSku(Sku),
    #[error("sale `{0}` has a limit per buyer, so `buyer` is required")]
    BuyerRequired(SaleName),
    #[error("sale `{0}` has ended")]
    SaleEnded(SaleName),
    #[error("sale `{0}` is paused")]
    SalePaused(SaleName),
    #[error("sale `{0}` starts at {1}")]
    SaleNotStarted(SaleName, Time),
    #[error("sale `{sale}` allows a buyer {limit}, and this buyer already has {has}")]
    BuyerLimitReached { sale: SaleName, limit: i64, has: i64 },
    #[error("`{sku}` has {stock} in stock, fewer than the {wanted} asked for")]
    InsufficientStock { sku: Sku, stock: i64, wanted: i64, state: State },

    #[error("there is no order {0}")]
    UnknownOrder(OrderId),
    #[error("the order was cancelled")]
    OrderCancelled,
    #[error("the order is already confirmed")]
    OrderConfirmed,
    #[error("the hold has expired, and its units went back on sale")]
    HoldExpired,
    #[error("`hold_seconds`: a hold lasts at most 24 hours from its creation, here until {0}")]
    HoldTooLong(Time),
    #[error("the order is {0}, and only a confirmed order takes returns")]
    OrderNotConfirmed(Status),
    #[error("the order has {remaining} of `{sku}` left to return")]
    ReturnExceedsOrder { sku: Sku, remaining: i64 },

    #[error("there is no sale `{0}`")]
    UnknownSale(SaleName),
    #[error("SKU `{0}` already exists")]
    SkuExists(Sku),
    #[error("sale `{0}` already exists")]
    SaleExists(SaleName),
    #[error("`{sku}` has {stock} in stock, not the {expected} of `expected_stock`")]
    StockChanged { sku: Sku, stock: i64, expected: i64 },
    #[error("`delta` would take the stock of `{0}` past 1000000000000")]
    TooMuchStock(Sku),
    #[error("`ends_at` must be later than `starts_at`")]
    EmptyWindow,
}
