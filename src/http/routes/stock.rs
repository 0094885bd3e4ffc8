//! The two public reads, which a product page polls.

use anyhow::Context;
use axum::{
    Json,
    extract::{Request, State},
    http::{HeaderValue, Method, header},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use tower::util::MapResponseLayer;
use tower_http::cors::{AllowOrigin, CorsLayer};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::UtoipaMethodRouter;

use super::sales::Sale;
use crate::{
    domain::{self, Counts, Listing, Refusal, Rules, SaleName, Sku, Time},
    http::{
        App, Problem,
        access::Role,
        input::{Named, Params},
    },
    store::Shelved,
};

/// Other parameters are let through: pages add their own to defeat caches.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Freshness {
    /// Skips the cache, and needs a read key.
    fresh: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Stock {
    sku: Sku,
    /// Units that can be bought now.
    stock: i64,
    held: i64,
    sold: i64,
    state: domain::State,
}

impl Stock {
    fn new(shelved: &Shelved, rules: &Rules, now: Time) -> Stock {
        let Counts { stock, held, sold } = shelved.counts;
        Stock {
            sku: shelved.sku.clone(),
            stock,
            held,
            sold,
            state: rules.state(shelved.counts, now),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct SaleStock {
    #[serde(flatten)]
    sale: Sale,
    /// The clock that opens and ends the sale, for a countdown.
    now: Time,
    skus: Vec<Stock>,
    /// The sale has more SKUs than the 2,000 listed. `GET /skus?sale=` pages through them all.
    truncated: bool,
}

/// Get a SKU's stock
///
/// Cached: it can be as old as `cache_delay_ms`.
#[utoipa::path(
    get, path = "/stock/{sku}", tag = "stock", params(("sku" = Sku, Path), Freshness),
    security((), ("key" = ["read"])),
    responses((status = 200, description = "The stock", body = Stock)),
)]
pub async fn get_stock(
    State(app): State<App>,
    Named(sku): Named<Sku>,
    Params(Freshness { fresh }): Params<Freshness>,
    request: Request,
) -> Result<Response, Problem> {
    let unknown = || Refusal::UnknownSku(sku.clone());
    if fresh == Some(true) {
        app.access.check(request.headers(), Role::Read)?;
        // Unboxed, the query's kilobytes would be part of every cached read's future.
        let Listing { sku, stock, held, sold, state, .. } =
            Box::pin(app.store.sku(&sku)).await?.ok_or_else(unknown)?;
        let stock = Json(Stock { sku, stock, held, sold, state });
        return Ok(([(header::CACHE_CONTROL, "no-store")], stock).into_response());
    }
    let (shelved, rules) = app.cache.stock(&sku).await?.ok_or_else(unknown)?;
    Ok(Json(Stock::new(&shelved, &rules, app.store.now())).into_response())
}

/// Get all that a product page shows
///
/// The counts are cached. Each `state` is worked out as the answer is sent, so a sale opens on time.
#[utoipa::path(
    get, path = "/sales/{sale}/stock", tag = "stock", params(("sale" = SaleName, Path)),
    responses((status = 200, description = "The sale and its SKUs", body = SaleStock)),
)]
pub async fn get_sale_stock(
    State(app): State<App>,
    Named(sale): Named<SaleName>,
) -> Result<Json<SaleStock>, Problem> {
    let page = app.cache.page(&sale).await?.ok_or_else(|| Refusal::UnknownSale(sale.clone()))?;
    let now = app.store.now();
    let skus = page.skus.iter().map(|shelved| Stock::new(shelved, &page.rules, now)).collect();
    Ok(Json(SaleStock { sale: Sale::new(sale, page.rules), now, skus, truncated: page.truncated }))
}

/// Gives a route the `cache_control` and `cors_origins` settings.
pub fn for_pages(
    app: &App,
    route: UtoipaMethodRouter<App>,
) -> anyhow::Result<UtoipaMethodRouter<App>> {
    let (schemas, paths, handler) = route;
    let policy = HeaderValue::try_from(&app.settings.cache_control);
    let policy = policy.context("`cache_control` is not a valid header value")?;
    let cacheable = MapResponseLayer::new(move |mut response: Response| {
        if response.status().is_success() {
            response.headers_mut().entry(header::CACHE_CONTROL).or_insert_with(|| policy.clone());
        }
        response
    });
    let mut handler = handler.with_state(app.clone()).route_layer(cacheable);
    if let Some(origins) = allowed(&app.settings.cors_origins)? {
        // A preflight reaches the fallback, so that must be inside the layer too.
        let cors = CorsLayer::new().allow_origin(origins).allow_methods([Method::GET]);
        handler = handler.fallback(super::wrong_method).layer(cors);
    }
    Ok((schemas, paths, handler))
}

fn allowed(origins: &[String]) -> anyhow::Result<Option<AllowOrigin>> {
    if origins.iter().any(|origin| origin == "*") {
        return Ok(Some(AllowOrigin::any()));
    }
    // As a browser would send it: lower case, with no trailing slash and no default port.
    let normal = |text: &String| {
        let origin =
            url::Url::parse(text).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
        let header =
            origin.and_then(|origin| HeaderValue::try_from(origin.ascii_serialization()).ok());
        header.with_context(|| {
            format!("`cors_origins`: {text:?} is not an origin like https://shop.example")
        })
    };
    let origins = origins.iter().map(normal).collect::<anyhow::Result<Vec<_>>>()?;
    Ok((!origins.is_empty()).then(|| AllowOrigin::list(origins)))
}
