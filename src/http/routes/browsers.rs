//! What browsers and CDNs are told of the public reads.

use anyhow::Context;
use axum::{
    http::{HeaderValue, Method, header},
    response::Response,
};
use tower::util::MapResponseLayer;
use tower_http::cors::{AllowOrigin, CorsLayer};
use utoipa_axum::router::UtoipaMethodRouter;

use super::fallback::wrong_method;
use crate::http::App;

/// Gives a route the `cache_control` and `cors_origins` settings.
pub fn allow(app: &App, route: UtoipaMethodRouter<App>) -> anyhow::Result<UtoipaMethodRouter<App>> {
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
