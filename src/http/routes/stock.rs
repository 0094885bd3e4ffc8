//! The public reads that a product page polls.

use std::convert::Infallible;

use axum::{
    Json,
    body::{Body, Bytes},
    extract::{Request, State},
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
use futures_util::stream;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::sale_body::Sale;
use crate::{
    domain::{Refusal, SaleName, Sku, Stock, Time},
    http::{
        App, Problem,
        access::{Audience, Role},
        input::{Named, Params},
    },
};

/// Other parameters are let through: pages add their own to defeat caches.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Freshness {
    /// Skips the cache, and needs a read key.
    fresh: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct SaleStock {
    #[serde(flatten)]
    sale: Sale,
    /// The clock that opens and ends the sale, for a countdown.
    now: Time,
    /// The sale has more SKUs than the 2,000 listed. `GET /skus?sale=` pages through them all.
    truncated: bool,
    // Stays last: `with_skus` fills it in.
    skus: Vec<Stock>,
}

impl SaleStock {
    /// The JSON in pieces, with bytes that other readers share in place of the empty `skus`.
    fn with_skus(&self, skus: Bytes) -> [Bytes; 3] {
        let own = Bytes::from(serde_json::to_vec(self).expect("a sale is plain data"));
        [own.slice(..own.len() - "[]}".len()), skus, Bytes::from_static(b"}")]
    }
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
        app.access.admit(request.headers(), Audience::keys(Role::Read))?;
        // Unboxed, the query's kilobytes would be part of every cached read's future.
        let stock = Json(Box::pin(app.store.stock(&sku)).await?.ok_or_else(unknown)?);
        return Ok(([(header::CACHE_CONTROL, "no-store")], stock).into_response());
    }
    let (row, rules) = app.cache.stock(&sku).await?.ok_or_else(unknown)?;
    Ok(Json(row.public(&rules, app.store.now()).ok_or_else(unknown)?).into_response())
}

/// Get all that a product page shows
///
/// `held` and `sold` count only this sale's orders. The counts are cached. Each `state` is worked out as the answer is sent, so a sale opens on time.
#[utoipa::path(
    get, path = "/sales/{sale}/stock", tag = "stock", params(("sale" = SaleName, Path)),
    responses((status = 200, description = "The sale and its SKUs", body = SaleStock)),
)]
pub async fn get_sale_stock(
    State(app): State<App>,
    Named(sale): Named<SaleName>,
) -> Result<Response, Problem> {
    app.pacers().wait_for_page(&sale).await?;
    let found = app.cache.page(&sale).await?;
    let (page, rules) = found.ok_or_else(|| Refusal::UnknownSale(sale.clone()))?;
    let (now, truncated) = (app.store.now(), page.truncated);
    let own = SaleStock { sale: Sale::new(sale.clone(), rules), now, truncated, skus: Vec::new() };
    let pieces = own.with_skus(page.skus_json(&rules, now));

    let bytes = pieces.iter().map(Bytes::len).sum();
    app.pacers().note_page(sale, bytes);
    let headers = [
        (header::CONTENT_TYPE, HeaderValue::from_static("application/json")),
        (header::CONTENT_LENGTH, bytes.into()),
    ];
    Ok((headers, Body::from_stream(stream::iter(pieces.map(Ok::<_, Infallible>)))).into_response())
}
