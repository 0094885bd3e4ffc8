//! Each request's id, log line and metrics.

use std::{
    convert::Infallible,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use axum::{
    extract::{MatchedPath, Request},
    http::{HeaderName, HeaderValue},
    response::Response,
    routing::Route,
};
use futures_util::TryFutureExt;
use metrics::{Counter, Histogram};
use tower::Service;
use tracing::Instrument;
use uuid::Uuid;

use super::Code;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_ID_BYTES: usize = 128;

/// Labels come from fixed lists, so no request can add a series.
const METHODS: [&str; 5] = ["GET", "POST", "PATCH", "DELETE", "other"];

/// One route's series. Each is looked up by its labels once, and not for every request.
pub struct Series([MethodSeries; METHODS.len()]);

struct MethodSeries {
    seconds: OnceLock<Histogram>,
    /// By code, and then `ok`.
    requests: [OnceLock<Counter>; Code::ALL.len() + 1],
}

impl Series {
    pub fn new() -> Arc<Series> {
        let unused =
            |_| MethodSeries { seconds: OnceLock::new(), requests: [const { OnceLock::new() }; _] };
        Arc::new(Series(METHODS.map(unused)))
    }

    fn record(&self, route: &str, method: usize, code: Option<Code>, elapsed: Duration) {
        let series = &self.0[method];
        let method = METHODS[method];
        let requests = &series.requests[code.map_or(Code::ALL.len(), |code| code as usize)];
        let counter = || {
            metrics::counter!(
                "flashstock_http_requests_total",
                "route" => route.to_owned(), "method" => method, "code" => code.map_or("ok", Code::name)
            )
        };
        let histogram = || {
            metrics::histogram!(
                "flashstock_http_request_seconds",
                "route" => route.to_owned(), "method" => method
            )
        };
        requests.get_or_init(counter).increment(1);
        series.seconds.get_or_init(histogram).record(elapsed);
    }
}

/// Not for axum's `from_fn`, which would box and copy each request three more times.
pub fn observe(
    next: &mut Route,
    series: Arc<Series>,
    request: Request,
) -> impl Future<Output = Result<Response, Infallible>> + use<> {
    let started = Instant::now();
    let id = request_id(&request);
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let method = METHODS.iter().position(|name| request.method().as_str() == *name);
    let method = method.unwrap_or(METHODS.len() - 1);
    let span = tracing::debug_span!("request", request_id = id.to_str().unwrap_or_default());
    next.call(request).instrument(span).map_ok(move |mut response| {
        let route = matched.as_ref().map_or("unmatched", MatchedPath::as_str);
        let code = response.extensions().get::<Code>().copied();
        let elapsed = started.elapsed();
        series.record(route, method, code, elapsed);

        let request_id = id.to_str().unwrap_or_default();
        let method = METHODS[method];
        let status = response.status().as_u16();
        let name = code.map_or("ok", Code::name);
        if code == Some(Code::Internal) {
            tracing::warn!(request_id, method, route, status, code = name, ?elapsed, "answered");
        } else {
            tracing::debug!(request_id, method, route, status, code = name, ?elapsed, "answered");
        }
        response.headers_mut().insert(REQUEST_ID, id);
        response
    })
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
