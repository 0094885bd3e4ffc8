//! What is served until the instance is ready, which a migration may put off for minutes.

use std::time::Duration;

use axum::{
    Router,
    extract::Request,
    response::{IntoResponse, Response},
};
use tokio::{sync::watch, time::timeout};
use tower::ServiceExt;

use super::{Code, Problem, routes::health::healthz};

/// Long enough for a usual start, and within a probe's usual second.
const PROBE_WAIT: Duration = Duration::from_millis(500);

/// Requests wait up to `patience` for the real routes. After their own short wait, probes hear that
/// the instance is alive and not ready.
pub fn router(routes: watch::Receiver<Option<Router>>, patience: Duration) -> Router {
    Router::new().fallback(move |request| answer(routes, patience, request))
}

async fn answer(
    mut routes: watch::Receiver<Option<Router>>,
    patience: Duration,
    request: Request,
) -> Response {
    let is_probe = ["/healthz", "/readyz"].contains(&request.uri().path());
    let ready = async { routes.wait_for(Option::is_some).await.ok()?.clone() };
    match timeout(if is_probe { PROBE_WAIT } else { patience }, ready).await {
        Ok(Some(router)) => router.oneshot(request).await.into_response(),
        _ if request.uri().path() == "/healthz" => healthz().await.into_response(),
        _ => {
            let detail = "this instance is starting: it is migrating the database, or waiting for it; see its log";
            Problem::new(Code::Unavailable, detail).into_response()
        }
    }
}
