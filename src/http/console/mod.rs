//! The operator's console: static files built into the binary. All its data comes through the API,
//! under the operator's own key, so these routes are public.

use axum::{Router, http::header, routing::get};

/// Trusted Types make the browser refuse any string as markup, whatever a later script tries.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! files {
    ($($content_type:literal: $($name:literal),+;)+) => {
        [$($((concat!("/console/", $name), $content_type, include_str!(concat!("assets/", $name))),)+)+]
    };
}

pub fn router() -> Router {
    let page = ("/", "text/html; charset=utf-8", include_str!("assets/index.html"));
    let files = files! {
        "image/svg+xml": "icon.svg";
        "text/css; charset=utf-8": "base.css", "panels.css";
        "text/javascript; charset=utf-8": "api.js", "chart.js", "dom.js", "events.js", "forms.js",
            "health.js", "lab.js", "main.js", "orders.js", "overview.js", "pager.js", "poll.js",
            "sales.js", "skus.js", "stock.js";
    };
    files.into_iter().chain([page]).fold(Router::new(), |router, (path, content_type, body)| {
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "no-referrer"),
            // An upgrade must not leave a browser with modules of two versions.
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get(async move || (headers, body)))
    })
}
