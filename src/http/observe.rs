//! Each request's id, log line and metrics.

use std::{
    convert::Infallible,
    time::{Duration, Instant},
};

use axum::{
    extract::{MatchedPath, Request},
    http::{HeaderName, HeaderValue, Method},
    response::Response,
    routing::Route,
};
use futures_util::TryFutureExt;
use tower::Service;
use tracing::Instrument;
use uuid::Uuid;

use super::Code;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_ID_BYTES: usize = 128;

/// Not for axum's `from_fn`, which would box and copy each request three more times.
pub fn observe(
    next: &mut Route,
    request: Request,
) -> impl Future<Output = Result<Response, Infallible>> + use<> {
    let started = Instant::now();
    let id = request_id(&request);
    // Labels come from fixed lists, so no request can add a series.
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let method = match *request.method() {
        Method::GET => "GET",
        Method::POST => "POST",
        Method::PATCH => "PATCH",
        _ => "other",
    };
    let span = tracing::debug_span!("request", request_id = id.to_str().unwrap_or_default());
    next.call(request).instrument(span).map_ok(move |mut response| {
        let route = matched.as_ref().map_or("unmatched", MatchedPath::as_str);
        record(&response, id.to_str().unwrap_or_default(), method, route, started.elapsed());
        response.headers_mut().insert(REQUEST_ID, id);
        response
    })
}

fn record(
    response: &Response,
    request_id: &str,
    method: &'static str,
    route: &str,
    elapsed: Duration,
) {
    let status = response.status().as_u16();
    let code = response.extensions().get::<Code>().copied();
    let outcome = code.map_or("ok", Code::name);
    if code == Some(Code::Internal) {
        tracing::warn!(request_id, method, route, status, code = outcome, ?elapsed, "answered");
    } else {
        tracing::debug!(request_id, method, route, status, code = outcome, ?elapsed, "answered");
    }
    metrics::counter!(
        "flashstock_http_requests_total",
        "route" => route.to_owned(), "method" => method, "code" => outcome
    )
    .increment(1);
    metrics::histogram!(
        "flashstock_http_request_seconds",
        "route" => route.to_owned(), "method" => method
    )
    .record(elapsed);
}

/// The caller's own, if it is safe to echo and to log.
fn request_id(request: &Request) -> HeaderValue {
    let plain = |id: &&HeaderValue| {
        (1..=MAX_ID_BYTES).contains(&id.len()) && id.as_bytes().iter().all(u8::is_ascii_graphic)
    };
    request.headers().get(REQUEST_ID).filter(plain).cloned().unwrap_or_else(|| {
        let mut buffer = Uuid::encode_buffer();
        HeaderValue::from_str(Uuid::new_v4().simple().encode_lower(&mut buffer))
            .expect("hex digits")
    })
}
