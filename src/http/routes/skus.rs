//! SKUs and their supply.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::reply;
use crate::{
    domain::{
        Adjustment, Change, Command, Delta, IdempotencyKey, Listing, Reason, Refusal, SaleName,
        Segments, Sku, Units,
    },
    http::{
        App, Problem,
        input::{self, IdempotencyHeader, JsonBody, Limit, Named, Params},
    },
    store::{SkuFilter, Totals},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"sku": "sneaker", "stock": 100})))]
pub struct NewSku {
    sku: Sku,
    stock: Units,
    sale: Option<SaleName>,
    /// Splits the stock so that instances can commit side by side. 1 if left out.
    segments: Option<Segments>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SkuPatch {
    /// `null` takes the SKU out of its sale.
    #[serde(default, deserialize_with = "input::present")]
    #[schema(value_type = Option<SaleName>)]
    sale: Option<Option<SaleName>>,
    segments: Option<Segments>,
}

/// Either `delta`, or `stock` with `expected_stock`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"delta": 50, "reason": "second delivery"}), json!({"stock": 80, "expected_stock": 95})))]
pub struct NewAdjustment {
    delta: Option<Delta>,
    stock: Option<Units>,
    expected_stock: Option<Units>,
    reason: Option<Reason>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Search {
    sale: Option<SaleName>,
    /// Only SKUs that start with this.
    prefix: Option<Sku>,
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "input::cursor")]
    #[param(value_type = Option<String>, max_length = 128, pattern = r"^[^\x00-\x1f\x7f-\x9f]*$")]
    after: Option<Sku>,
    limit: Option<Limit>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Scope {
    sale: Option<SaleName>,
}

#[derive(Serialize, ToSchema)]
pub struct SkuPage {
    skus: Vec<Listing>,
    #[schema(required)]
    next: Option<Sku>,
}

/// Create a SKU
#[utoipa::path(
    post, path = "/skus", tag = "skus", request_body = NewSku,
    responses((status = 201, description = "The SKU", body = Listing)),
)]
pub async fn create_sku(
    State(app): State<App>,
    JsonBody(new): JsonBody<NewSku>,
) -> Result<Response, Problem> {
    let NewSku { sku, stock, sale, segments } = new;
    let segments = segments.unwrap_or(Segments::MIN);
    reply::create(&app, Command::CreateSku { sku, stock, sale, segments }).await
}

/// Change a SKU's sale or segments
///
/// Stock changes only through adjustments.
#[utoipa::path(
    patch, path = "/skus/{sku}", tag = "skus", params(("sku" = Sku, Path)), request_body = SkuPatch,
    responses((status = 200, description = "The SKU", body = Listing)),
)]
pub async fn update_sku(
    State(app): State<App>,
    Named(sku): Named<Sku>,
    JsonBody(SkuPatch { sale, segments }): JsonBody<SkuPatch>,
) -> Result<Response, Problem> {
    reply::change(&app, Command::UpdateSku { sku, sale, segments }).await
}

/// Restock, or write units off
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

/// Get a SKU
#[utoipa::path(
    get, path = "/skus/{sku}", tag = "skus", params(("sku" = Sku, Path)),
    responses((status = 200, description = "The SKU", body = Listing)),
)]
pub async fn get_sku(
    State(app): State<App>,
    Named(sku): Named<Sku>,
) -> Result<Json<Listing>, Problem> {
    Ok(Json(app.store.sku(&sku).await?.ok_or(Refusal::UnknownSku(sku))?))
}

/// List SKUs
///
/// In the byte order of their names.
#[utoipa::path(
    get, path = "/skus", tag = "skus", params(Search),
    responses((status = 200, description = "A page of SKUs", body = SkuPage)),
)]
pub async fn list_skus(
    State(app): State<App>,
    Params(search): Params<Search>,
) -> Result<Json<SkuPage>, Problem> {
    let filter = SkuFilter {
        sale: search.sale.as_ref(),
        prefix: search.prefix.as_deref().unwrap_or_default(),
        after: search.after.as_deref().unwrap_or_default(),
    };
    let limit = search.limit.unwrap_or_default();
    let mut skus = app.store.skus(filter, limit.0 + 1).await?;
    let next = limit.cut(&mut skus).map(|last| last.sku.clone());
    Ok(Json(SkuPage { skus, next }))
}

/// Add up all SKUs, or a sale's
#[utoipa::path(
    get, path = "/totals", tag = "skus", params(Scope),
    responses((status = 200, description = "The sums", body = Totals)),
)]
pub async fn get_totals(
    State(app): State<App>,
    Params(scope): Params<Scope>,
) -> Result<Json<Totals>, Problem> {
    if let Some(sale) = &scope.sale {
        app.store.sale(sale).await?.ok_or_else(|| Refusal::UnknownSale(sale.clone()))?;
    }
    Ok(Json(app.store.totals(scope.sale.as_ref()).await?))
}
