//! Changes to a SKU's supply, and their history.

use std::collections::HashSet;

use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::reply;
use crate::{
    domain::{
        Adjustment, Adjustments, Amount, Command, Delta, IdempotencyKey, Listing, Reason, Refusal,
        Reply, Sku, Units,
    },
    http::{
        App, Caller, Problem,
        input::{IdempotencyHeader, JsonBody, Named, NumberedPage, Object, Params},
    },
    store::PastAdjustment,
};

/// serde cannot both flatten one struct into another and refuse unknown fields.
macro_rules! adjustment_body {
    ($(#[$attribute:meta])* $name:ident { $($field:ident: $kind:ty)? }) => {
        /// One of `delta`, `supplied`, or `stock` with `expected_stock`.
        #[derive(Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$attribute])*
        pub struct $name {
            $($field: $kind,)?
            delta: Option<Delta>,
            /// The total that there has ever been. It is safe in mid-sale, and safe to repeat.
            supplied: Option<Units>,
            stock: Option<Units>,
            /// What `own_stock` must be now. For a SKU with no parts, that is its `stock`.
            expected_stock: Option<Units>,
            /// Takes what is in stock, and leaves the rest as a `shortfall` for units that come back to settle.
            defer: Option<bool>,
            reason: Option<Reason>,
        }

        impl $name {
            fn of(self, sku: Sku) -> Option<Adjustment> {
                let change = match (self.delta, self.supplied, self.stock, self.expected_stock) {
                    (Some(delta), None, None, None) => Amount::By(delta),
                    (None, Some(total), None, None) => Amount::Supplied(total),
                    (None, None, Some(stock), Some(expected)) => Amount::To { stock, expected },
                    _ => return None,
                };
                Some(Adjustment { sku, change, defer: self.defer.unwrap_or(false), reason: self.reason })
            }
        }
    };
}

const ONE_FORM: &str = "send either `delta`, or `supplied`, or both `stock` and `expected_stock`";

adjustment_body! {
    #[schema(examples(json!({"delta": 50, "reason": "second delivery"}), json!({"stock": 80, "expected_stock": 95})))]
    NewAdjustment {}
}
adjustment_body!(SkuAdjustment { sku: Sku });

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"adjustments": [{"sku": "sneaker", "delta": 50}], "reason": "second delivery"})))]
pub struct NewAdjustments {
    /// Each of another SKU.
    #[schema(value_type = Vec<SkuAdjustment>, min_items = 1, max_items = 2000)]
    adjustments: Vec<Object<SkuAdjustment>>,
    /// For those that give none.
    reason: Option<Reason>,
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
    let each = vec![new.of(sku).ok_or_else(|| Problem::invalid(ONE_FORM))?];
    let key = key.map(IdempotencyKey::for_adjustment);
    let command = caller.sign(Command::Adjust(Adjustments { each, key, is_delivery: false }));
    let Reply::Adjusted { listings, replayed } = app.batcher.submit(command).await? else {
        unreachable!("an adjustment shows its SKU")
    };
    Ok(reply::marked(Json(&listings[0]).into_response(), replayed))
}

/// Adjust many SKUs at once
///
/// All or nothing, in one commit. A refusal names its `sku`.
#[utoipa::path(
    post, path = "/adjustments", tag = "skus", params(IdempotencyHeader), request_body = NewAdjustments,
    responses((status = 200, description = "The SKUs", body = reply::Adjusted)),
)]
pub async fn adjust_many(
    State(app): State<App>,
    caller: Caller,
    IdempotencyHeader(key): IdempotencyHeader,
    JsonBody(NewAdjustments { adjustments, reason }): JsonBody<NewAdjustments>,
) -> Result<Response, Problem> {
    let (count, most) = (adjustments.len(), Adjustments::MAX);
    if !(1..=most).contains(&count) {
        return Err(Problem::invalid(format!("`adjustments`: must have 1 to {most}, not {count}")));
    }
    let (mut each, mut seen) = (Vec::new(), HashSet::new());
    for (place, Object(mut new)) in adjustments.into_iter().enumerate() {
        let invalid = |cause: &str| Problem::invalid(format!("`adjustments[{place}]`: {cause}"));
        let sku = new.sku.clone();
        if !seen.insert(sku.clone()) {
            return Err(invalid(&format!("`{sku}` is listed twice")));
        }
        new.reason = new.reason.or(reason.clone());
        each.push(new.of(sku).ok_or_else(|| invalid(ONE_FORM))?);
    }
    let key = key.map(IdempotencyKey::for_adjustment);
    reply::change(&app, caller.sign(Command::Adjust(Adjustments { each, key, is_delivery: false })))
        .await
}

/// List a SKU's adjustments
///
/// Newest first, write-offs by returns included, and its opening stock last. They add up to `supplied`.
#[utoipa::path(
    get, path = "/skus/{sku}/adjustments", tag = "skus", params(("sku" = Sku, Path), NumberedPage),
    responses((status = 200, description = "A page of adjustments", body = AdjustmentPage)),
)]
pub async fn list_adjustments(
    State(app): State<App>,
    Named(sku): Named<Sku>,
    Params(NumberedPage { after, limit }): Params<NumberedPage>,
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
