//! The two routes that a product page calls.

use std::time::Duration;

use reqwest::Method;
use serde_json::json;

use super::steps::*;
use crate::support::*;

const PUBLIC: [&str; 2] = ["/stock/small", "/sales/drop/stock"];
const SHOP: &str = "https://shop.example";

async fn shop(change: fn(&mut flashstock::internals::Settings)) -> TestApp {
    let builder = TestApp::builder().instances(2).keys();
    let app = builder.settings(move |_, settings| change(settings)).start().await;
    app.open_sale(json!({"sale": "drop"}), &["large", "small"], 2).await;
    app
}

#[tokio::test]
async fn the_product_page_follows_every_kind_of_change_made_on_another_instance() {
    // With this TTL, only a delete can refresh the page.
    let app = shop(|settings| settings.cache_ttl = Duration::from_secs(3600)).await;
    let visitor = app.at(1).anonymous();
    let shows = async |skus: &[(&str, i64, &str)]| {
        let expected: Vec<_> = skus.iter().map(|sku| json!(sku)).collect();
        until(&format!("the pages show {skus:?}"), async || {
            let summary = |sku: &serde_json::Value| json!([sku["sku"], sku["stock"], sku["state"]]);
            let page = visitor.get("/sales/drop/stock").await;
            let listed = page.expect(200)["skus"].as_array().unwrap().iter().map(summary);
            let single = summary(&visitor.get("/stock/small").await.body);
            listed.eq(expected.iter().cloned()) && expected.contains(&single)
        })
        .await;
    };

    shows(&[("large", 2, "on_sale"), ("small", 2, "on_sale")]).await;
    let id = app.order(hold("small").with("quantity", 2)).await;
    shows(&[("large", 2, "on_sale"), ("small", 0, "all_held")]).await;
    app.send(act(&id, "confirm")).await.expect(200);
    shows(&[("large", 2, "on_sale"), ("small", 0, "sold_out")]).await;
    app.patch("/skus/large", json!({"sale": null})).await.expect(200);
    shows(&[("small", 0, "sold_out")]).await;
    app.create_sku_with(json!({"sku": "tiny", "stock": 1, "sale": "drop"})).await;
    shows(&[("small", 0, "sold_out"), ("tiny", 1, "on_sale")]).await;
    app.patch("/sales/drop", json!({"paused": true})).await.expect(200);
    shows(&[("small", 0, "paused"), ("tiny", 1, "paused")]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_page_asked_for_too_early_appears_once_it_is_created() {
    let app = shop(|settings| settings.cache_ttl = Duration::from_secs(3600)).await;
    app.at(1).get("/stock/hat").await.refused(404, "unknown_sku");
    app.at(1).get("/sales/hats/stock").await.refused(404, "unknown_sale");

    app.open_sale(json!({"sale": "hats"}), &["hat"], 1).await;

    for path in ["/stock/hat", "/sales/hats/stock"] {
        until(path, async || app.at(1).get(path).await.status == 200).await;
    }
    app.finish().await;
}

#[tokio::test]
async fn by_default_no_other_origin_may_read_and_nothing_is_cached_downstream() {
    let app = shop(|_| {}).await;
    for path in PUBLIC {
        let answer = app.anonymous().send(get(path).header("origin", SHOP)).await;
        assert_eq!(answer.expect(200).header("access-control-allow-origin"), None);
        assert_eq!(answer.header("cache-control"), Some("no-cache"));
    }
    app.finish().await;
}

#[tokio::test]
async fn listed_origins_and_the_cache_header_apply_to_the_public_reads_alone() {
    let app = shop(|settings| {
        settings.cors_origins = vec![SHOP.into()];
        settings.cache_control = "public, max-age=1".into();
    })
    .await;
    let visitor = app.anonymous();

    for path in PUBLIC {
        let ours = visitor.send(get(path).header("origin", SHOP)).await;
        assert_eq!(ours.expect(200).header("access-control-allow-origin"), Some(SHOP));
        assert_eq!(ours.header("cache-control"), Some("public, max-age=1"));
        // Or a CDN would serve one origin's permission to another.
        assert!(ours.header("vary").unwrap().to_lowercase().contains("origin"));
        let theirs = visitor.send(get(path).header("origin", "https://other.example")).await;
        assert_eq!(theirs.header("access-control-allow-origin"), None);
    }
    for path in ["/orders", "/skus/small", "/stock/small?fresh=true"] {
        let keyed = app.get(path).await;
        assert_ne!(keyed.expect(200).header("cache-control"), Some("public, max-age=1"), "{path}");
    }
    let preflight = Request::new(Method::OPTIONS, "/orders").header("origin", SHOP);
    let preflight = visitor.send(preflight.header("access-control-request-method", "POST")).await;
    assert_eq!(preflight.header("access-control-allow-origin"), None);
    app.finish().await;
}

#[tokio::test]
async fn a_star_lets_any_origin_read() {
    let app = shop(|settings| settings.cors_origins = vec!["*".into()]).await;
    let answer = app.anonymous().send(get(PUBLIC[0]).header("origin", SHOP)).await;
    assert_eq!(answer.expect(200).header("access-control-allow-origin"), Some("*"));
    app.finish().await;
}
