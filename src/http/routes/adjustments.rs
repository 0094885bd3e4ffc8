//! Changes to a SKU's supply.

use axum::{extract::State, response::Response};
use serde::Deserialize;
use utoipa::ToSchema;

use super::reply;
use crate::{
    domain::{Adjustment, Change, Command, Delta, IdempotencyKey, Listing, Reason, Sku, Units},
    http::{
        App, Problem,
        input::{IdempotencyHeader, JsonBody, Named},
    },
};

/// Either `delta`, or `stock` with `expected_stock`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"delta": 50, "reason": "second delivery"}), json!({"stock": 80, "expected_stock": 95})))]
pub struct NewAdjustment {
    delta: Option<Delta>,
    stock: Option<Units>,
    /// What `own_stock` must be now. For a SKU with no parts, that is its `stock`.
    expected_stock: Option<Units>,
    reason: Option<Reason>,
}

/// Restock, or write units off
///
/// On a bundle it changes `own_stock`, and leaves the parts alone. `stock` means that count here, and
/// in `stock_changed`.
#[utoipa::path(
    post, path = "/skus/{sku}/adjustments", tag = "skus", params(("sku" = Sku, Path), IdempotencyHeader),
    request_body = NewAdjustment,
    responses((status = 200, description = "The SKU", body = Listing)),
)]
pub async fn adjust_stock(
    State(app): State<App>,
    Named(sku): Named<Sku>,
    IdempotencyHeader(key): IdempotencyHeader,
    JsonBody(new): JsonBody<NewAdjustment>,
) -> Result<Response, Problem> {
    let change = match (new.delta, new.stock, new.expected_stock) {
        (Some(delta), None, None) => Change::By(delta),
        (None, Some(stock), Some(expected)) => Change::To { stock, expected },
        _ => Err(Problem::invalid("send either `delta`, or both `stock` and `expected_stock`"))?,
    };
    let key = key.map(IdempotencyKey::for_adjustment);
    reply::change(&app, Command::Adjust(Adjustment { sku, change, reason: new.reason, key })).await
}
