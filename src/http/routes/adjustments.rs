//! Changes to a SKU's supply, and their history.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::reply;
use crate::{
    domain::{
        Adjustment, Change, Command, Delta, IdempotencyKey, Listing, Reason, Refusal, Sku, Units,
    },
    http::{
        App, Caller, Problem,
        input::{self, IdempotencyHeader, JsonBody, Limit, Named, Params},
    },
    store::PastAdjustment,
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

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Position {
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "input::cursor")]
    #[param(value_type = Option<String>, pattern = r"^[0-9]{0,18}$")]
    after: Option<i64>,
    limit: Option<Limit>,
}

#[derive(Serialize, ToSchema)]
pub struct AdjustmentPage {
    adjustments: Vec<PastAdjustment>,
    #[schema(required)]
    next: Option<String>,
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
    caller: Caller,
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
    reply::change(
        &app,
        caller.sign(Command::Adjust(Adjustment { sku, change, reason: new.reason, key })),
    )
    .await
}

/// List a SKU's adjustments
///
/// Newest first, write-offs by returns included, and its opening stock last. They add up to `supplied`.
#[utoipa::path(
    get, path = "/skus/{sku}/adjustments", tag = "skus", params(("sku" = Sku, Path), Position),
    responses((status = 200, description = "A page of adjustments", body = AdjustmentPage)),
)]
pub async fn list_adjustments(
    State(app): State<App>,
    Named(sku): Named<Sku>,
    Params(Position { after, limit }): Params<Position>,
) -> Result<Json<AdjustmentPage>, Problem> {
    let limit = limit.unwrap_or_default();
    let mut adjustments =
        app.store.adjustments(&sku, after.unwrap_or(i64::MAX), limit.0 + 1).await?;
    if adjustments.is_empty() {
        app.store.sku(&sku).await?.ok_or(Refusal::UnknownSku(sku))?;
    }
    let next = limit.cut(&mut adjustments).map(|last| last.id.to_string());
    Ok(Json(AdjustmentPage { adjustments, next }))
}
