//! The operator's console: static files built into the binary. All its data comes through the API,
//! under the operator's own key, so these routes are public.

use axum::{Router, http::header, routing::get};

/// Trusted Types make the browser refuse any string as markup, whatever a later script tries.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// `make console` builds `dist/`. It is committed, so that building the binary needs no Node.
const FILES: [(&str, &str, &str); 4] = [
    ("/", "text/html; charset=utf-8", include_str!("../../console/index.html")),
    ("/console/icon.svg", "image/svg+xml", include_str!("../../console/icon.svg")),
    ("/console/main.css", "text/css; charset=utf-8", include_str!("../../console/dist/main.css")),
    (
        "/console/main.js",
        "text/javascript; charset=utf-8",
        include_str!("../../console/dist/main.js"),
    ),
];

pub fn router() -> Router {
    FILES.into_iter().fold(Router::new(), |router, (path, content_type, body)| {
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "no-referrer"),
            // An upgrade must not leave a browser with files of two versions.
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get(async move || (headers, body)))
    })
}
