//! What browsers and CDNs are told of the public reads.

use std::time::Duration;

use anyhow::Context;
use axum::{
    http::{HeaderValue, Method, StatusCode, header},
    response::Response,
};
use tower::util::MapResponseLayer;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use utoipa_axum::router::UtoipaMethodRouter;

use super::fallback::wrong_method;
use crate::http::App;

const PREFLIGHT_KEPT: Duration = Duration::from_secs(600);

/// Gives a route the `cache_control` and `cors_origins` settings.
pub fn allow(app: &App, route: UtoipaMethodRouter<App>) -> anyhow::Result<UtoipaMethodRouter<App>> {
    let (schemas, paths, handler) = route;
    let policy = HeaderValue::try_from(&app.settings.cache_control);
    let policy = policy.context("`cache_control` is not a valid header value")?;
    let cacheable = MapResponseLayer::new(move |mut response: Response| {
        // Told nothing, a cache may keep a 404 for as long as it likes, and hide a SKU that is made later.
        let is_fact = response.status().is_success() || response.status() == StatusCode::NOT_FOUND;
        let policy = || if is_fact { policy.clone() } else { HeaderValue::from_static("no-store") };
        response.headers_mut().entry(header::CACHE_CONTROL).or_insert_with(policy);
        response
    });
    let mut handler = handler.with_state(app.clone()).route_layer(cacheable);
    if let Some(origins) = allowed(&app.settings.cors_origins)? {
        // A preflight reaches the fallback, so that must be inside the layer too.
        let cors = CorsLayer::new().allow_origin(origins).allow_methods([Method::GET]);
        // Pages add headers of their own, such as `traceparent`. No cookie is read, so none can do harm.
        let cors = cors.allow_headers(AllowHeaders::mirror_request()).max_age(PREFLIGHT_KEPT);
        let cors = cors.expose_headers([header::RETRY_AFTER]);
        handler = handler.fallback(wrong_method).layer(cors);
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
