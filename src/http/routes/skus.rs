//! SKUs.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    orders::{self, Line},
    reply,
};
use crate::{
    domain::{
        Command, CountsAs, Definition, Listing, Part, Refusal, SaleName, Segments, Sku, SkuChanges,
        SkuTerms, Units,
    },
    http::{
        App, Caller, Code, Problem,
        input::{self, JsonBody, Limit, Named, Object, Params},
    },
    store::{SkuFilter, Totals},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"sku": "sneaker", "stock": 100})))]
pub struct NewSku {
    sku: Sku,
    /// A SKU that uses others may leave it out, and then has no cap of its own.
    stock: Option<Units>,
    sale: Option<SaleName>,
    /// Splits the stock so that instances can commit side by side. 1 if left out.
    segments: Option<Segments>,
    /// What each unit also takes. These SKUs must exist and use none themselves. It cannot be changed.
    #[schema(value_type = Option<Vec<Line>>, max_items = 16)]
    uses: Option<Vec<Object<Line>>>,
    /// What a unit counts against its sale's limits. 1 if left out. It cannot be changed.
    counts_as: Option<CountsAs>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SkuPatch {
    /// `null` takes the SKU out of its sale.
    #[serde(default, deserialize_with = "input::present")]
    #[schema(value_type = Option<SaleName>)]
    sale: Option<Option<SaleName>>,
    segments: Option<Segments>,
    /// It cannot be bought, and the public routes do not know it. It can be undone.
    archived: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    sale: Option<SaleName>,
    /// Lists the archived SKUs instead.
    archived: Option<bool>,
    /// Only SKUs that start with this.
    prefix: Option<Sku>,
    /// Only SKUs that have this anywhere in their name, in any letter case.
    contains: Option<Sku>,
    /// Only the bundles of this part.
    uses: Option<Sku>,
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "input::cursor")]
    #[param(value_type = Option<String>, max_length = 128, pattern = r"^[^\x00-\x1f\x7f-\x9f]*$")]
    after: Option<Sku>,
    limit: Option<Limit>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TotalsParams {
    sale: Option<SaleName>,
    /// For a dashboard that polls: takes an answer that is up to 15 s old, and is shared with others.
    recent: Option<bool>,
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
    caller: Caller,
    JsonBody(new): JsonBody<NewSku>,
) -> Result<Response, Problem> {
    let definition = Definition {
        stock: new.stock,
        sale: new.sale,
        segments: new.segments.unwrap_or(Segments::MIN),
        uses: parts(new.uses.unwrap_or_default())?,
        counts_as: new.counts_as.map_or(1, CountsAs::get),
    };
    if definition.stock.is_none() && definition.uses.is_empty() {
        return Err(Problem::invalid("`stock` is required, unless the SKU `uses` others"));
    }
    reply::create(&app, caller.sign(Command::CreateSku(new.sku, definition))).await
}

fn parts(uses: Vec<Object<Line>>) -> Result<Vec<Part>, Problem> {
    const MAX: usize = SkuTerms::MAX_PARTS;
    match uses.len() {
        0 => Ok(Vec::new()),
        1..=MAX => {
            let part =
                |(sku, quantity): &(Sku, i64)| Part { sku: sku.clone(), quantity: *quantity };
            Ok(orders::cart(uses, "uses")?.lines().iter().map(part).collect())
        }
        count => Err(Problem::invalid(format!("`uses`: must have at most {MAX}, not {count}"))),
    }
}

/// Change a SKU's sale or segments, or archive it
///
/// Stock changes only through adjustments.
#[utoipa::path(
    patch, path = "/skus/{sku}", tag = "skus", params(("sku" = Sku, Path)), request_body = SkuPatch,
    responses((status = 200, description = "The SKU", body = Listing)),
)]
pub async fn update_sku(
    State(app): State<App>,
    caller: Caller,
    Named(sku): Named<Sku>,
    JsonBody(SkuPatch { sale, segments, archived }): JsonBody<SkuPatch>,
) -> Result<Response, Problem> {
    reply::change(
        &app,
        caller.sign(Command::UpdateSku(sku, SkuChanges { sale, segments, archived })),
    )
    .await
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
/// In the byte order of their names. With `sale`, `held` and `sold` count only that sale's orders.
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
        archived: search.archived.unwrap_or(false),
        prefix: search.prefix.as_deref().unwrap_or_default(),
        contains: search.contains.as_deref(),
        uses: search.uses.as_ref(),
        after: search.after.as_deref().unwrap_or_default(),
    };
    let limit = search.limit.unwrap_or_default();
    let mut skus = app.store.skus(filter, limit.0 + 1).await?;
    let next = limit.cut(&mut skus).map(|last| last.sku.clone());
    Ok(Json(SkuPage { skus, next }))
}

/// Add up all SKUs, or a sale's
#[utoipa::path(
    get, path = "/totals", tag = "skus", params(TotalsParams),
    responses((status = 200, description = "The sums", body = Totals)),
)]
pub async fn get_totals(
    State(app): State<App>,
    Params(TotalsParams { sale, recent }): Params<TotalsParams>,
) -> Result<Json<Totals>, Problem> {
    let (store, scope) = (app.store.clone(), sale.clone());
    let work = async move { store.totals(scope.as_ref()).await };
    let totals = app.totals().get(sale.clone(), recent.unwrap_or(false), work).await?;
    let unknown =
        || sale.map_or(Code::Internal.into(), |sale| Problem::from(Refusal::UnknownSale(sale)));
    Option::clone(&totals).map(Json).ok_or_else(unknown)
}
