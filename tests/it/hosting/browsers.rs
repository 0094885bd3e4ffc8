//! What CDNs, browsers and negotiating clients are told.

use reqwest::Method;

use crate::support::*;

#[tokio::test]
async fn a_cdn_is_told_how_long_to_keep_a_404_and_to_keep_no_other_error() {
    let builder =
        TestApp::builder().keys().settings(|_, it| it.cache_control = "public, max-age=1".into());
    let app = builder.start().await;
    for (path, status, policy) in [
        ("/stock/later", 404, "public, max-age=1"),
        ("/sales/later/stock", 404, "public, max-age=1"),
        ("/stock/later?fresh=true", 401, "no-store"),
    ] {
        assert_eq!(
            app.anonymous().get(path).await.expect(status).header("cache-control"),
            Some(policy)
        );
    }
}

#[tokio::test]
async fn a_preflight_allows_the_headers_that_the_page_asks_for() {
    let app = TestApp::builder()
        .settings(|_, it| it.cors_origins = vec!["https://shop.example".into()])
        .start()
        .await;
    let preflight =
        Request::new(Method::OPTIONS, "/stock/hat").header("origin", "https://shop.example");
    let preflight = preflight.header("access-control-request-method", "GET");
    let answer =
        app.send(preflight.header("access-control-request-headers", "traceparent,baggage")).await;
    assert_eq!(
        answer.expect(200).header("access-control-allow-headers"),
        Some("traceparent,baggage")
    );
}

#[tokio::test]
async fn accept_is_weighed() {
    let app = TestApp::start().await;
    for (accept, form) in [
        ("text/csv;q=0", "application/json"),
        ("text/csv;q=0, */*", "application/json"),
        ("text/csv;q=0.5, application/json", "application/json"),
        ("*/*", "application/json"),
        ("nonsense", "application/json"),
        ("application/json;q=0.5, TEXT/CSV", "text/csv"),
        ("text/csv, application/json", "text/csv"),
        ("text/csv; charset=utf-8", "text/csv"),
    ] {
        let answer = app.send(get("/orders").header("accept", accept)).await;
        assert!(answer.header("content-type").unwrap().starts_with(form), "{accept}");
        assert_eq!(answer.header("vary"), Some("Accept"));
    }
}
