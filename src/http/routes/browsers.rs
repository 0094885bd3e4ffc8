//! What browsers and CDNs are told of the routes that a page may call.

use std::{collections::HashSet, time::Duration};

use anyhow::Context;
use axum::{
    http::{HeaderName, HeaderValue, Method, StatusCode, header},
    response::Response,
    routing::MethodRouter,
};
use tower::util::MapResponseLayer;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::fallback::wrong_method;
use crate::{http::App, settings::Settings};

const PREFLIGHT_KEPT: Duration = Duration::from_secs(600);
const NO_STORE: HeaderValue = HeaderValue::from_static("no-store");

/// The `cache_control` and `cors_origins` settings, ready to be given to routes.
pub struct Browsers {
    cache_control: HeaderValue,
    cors: Option<CorsLayer>,
    has_passes: bool,
    /// The paths that answer a preflight already.
    preflighted: HashSet<String>,
}

impl Browsers {
    pub fn new(settings: &Settings) -> anyhow::Result<Browsers> {
        let cache_control = HeaderValue::try_from(&settings.cache_control)
            .context("`cache_control` is not a valid header value")?;
        let replayed = HeaderName::from_static("idempotent-replayed");
        let cors = allowed(&settings.cors_origins)?.map(|origins| {
            CorsLayer::new()
                .allow_origin(origins)
                // Pages add headers of their own, such as `traceparent`. No cookie is read, so none can do harm.
                .allow_headers(AllowHeaders::mirror_request())
                .expose_headers([header::RETRY_AFTER, header::LOCATION, replayed])
                .max_age(PREFLIGHT_KEPT)
        });
        let has_passes = !settings.pass_secrets.is_empty();
        Ok(Browsers { cache_control, cors, has_passes, preflighted: HashSet::new() })
    }

    /// For a read that anyone may make, and a CDN may keep.
    pub fn public(&mut self, path: &str, handler: MethodRouter<App>) -> MethodRouter<App> {
        let policy = self.cache_control.clone();
        let cacheable = MapResponseLayer::new(move |mut response: Response| {
            // Told nothing, a cache may keep a 404 for as long as it likes, and hide a SKU that is made later.
            let is_fact =
                response.status().is_success() || response.status() == StatusCode::NOT_FOUND;
            let policy = || if is_fact { policy.clone() } else { NO_STORE };
            response.headers_mut().entry(header::CACHE_CONTROL).or_insert_with(policy);
            response
        });
        self.allow(path, vec![Method::GET], handler.route_layer(cacheable))
    }

    /// For a route that takes passes. No CDN may show its answer to the next buyer.
    pub fn personal(&mut self, path: &str, handler: MethodRouter<App>) -> MethodRouter<App> {
        if !self.has_passes {
            return handler;
        }
        let uncacheable = MapResponseLayer::new(|mut response: Response| {
            response.headers_mut().insert(header::CACHE_CONTROL, NO_STORE);
            response
        });
        let methods = vec![Method::GET, Method::POST, Method::PATCH];
        self.allow(path, methods, handler.route_layer(uncacheable))
    }

    fn allow(
        &mut self,
        path: &str,
        methods: Vec<Method>,
        handler: MethodRouter<App>,
    ) -> MethodRouter<App> {
        let Some(cors) = self.cors.clone() else { return handler };
        let cors = cors.allow_methods(methods);
        // A preflight reaches the fallback, so that must be inside the layer too. A path has only one.
        if self.preflighted.insert(path.into()) {
            handler.fallback(wrong_method).layer(cors)
        } else {
            handler.route_layer(cors)
        }
    }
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
