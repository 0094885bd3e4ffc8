//! The strategies under `/lab/`, beside a service with real stock.

use serde_json::json;

use crate::support::{TestApp, encode, post};

async fn start() -> TestApp {
    TestApp::builder().settings(|_, settings| settings.lab = true).start().await
}

#[tokio::test]
async fn every_strategy_serves_a_lone_buyer_and_leaves_real_stock_alone() {
    const SKU: &str = "{a}'b/<c>: é";
    let app = start().await;
    app.create_sku(SKU, 7).await;
    assert_eq!(app.cached_stock(SKU).await, 7);

    let list = app.get("/lab/strategies").await;
    let strategies = list.expect(200)["strategies"].as_array().unwrap();
    let textbook: Vec<_> = strategies.iter().filter(|each| each["kind"] != "service").collect();
    assert_eq!((textbook.len(), strategies.len()), (19, 20));
    for strategy in textbook {
        let lab = format!("/lab/{}", strategy["strategy"].as_str().unwrap());
        app.post(&format!("{lab}/skus"), json!({"sku": SKU, "stock": 3})).await.expect(201);
        let two = post(&format!("{lab}/orders"), json!({"sku": SKU, "quantity": 2}));
        app.send(two.clone()).await.expect(201);
        app.send(two).await.refused(409, "insufficient_stock");

        let books = app.get(&format!("{lab}/skus/{}", encode(SKU))).await;
        let expected = json!({"sku": SKU, "supplied": 3, "sold": 2, "stock": 1, "oversold": 0});
        assert_eq!(books.expect(200).body, expected, "{lab}");
        let shown = app.get(&format!("{lab}/stock/{}", encode(SKU))).await;
        assert_eq!(shown.expect(200)["stock"], 1, "{lab}");
    }

    assert_eq!((app.counts(SKU).await, app.cached_stock(SKU).await), ([7, 0, 0], 7));
    assert_eq!(app.get("/orders").await.expect(200)["orders"], json!([]));
    app.finish().await;
}

#[tokio::test]
async fn a_stampede_is_counted_from_stored_orders_and_adds_nothing_to_the_real_books() {
    let app = start().await;
    let stampede = async |strategy: &str| {
        let crowd = json!({"strategy": strategy, "stock": 10, "buyers": 60});
        app.post("/lab/stampede", crowd).await.expect(200).body.clone()
    };

    let broken = stampede("read-subtract-write").await;
    let stored = sqlx::query_scalar("SELECT count(*) FROM flashstock_lab.orders");
    let stored: i64 = stored.fetch_one(app.db()).await.unwrap();
    assert!(stored > 10, "{broken}");
    assert_eq!([&broken["sold"], &broken["oversold"]], [stored, stored - 10]);

    // The real path twice: the second run finds the first one's schema.
    for strategy in ["fenced-lock", "flashstock", "flashstock"] {
        let exact = stampede(strategy).await;
        let figures = ["supplied", "sold", "oversold", "undersold"].map(|name| &exact[name]);
        assert_eq!(figures, [10, 10, 0, 0], "{exact}");
    }

    assert_eq!(app.get("/skus").await.expect(200)["skus"], json!([]));
    assert_eq!(app.get("/events").await.expect(200)["events"], json!([]));
    app.finish().await;
}

#[tokio::test]
async fn bad_requests_name_their_cause() {
    let app = start().await;
    let sneaker = json!({"sku": "sneaker", "stock": 1});
    app.post("/lab/setnx/skus", sneaker.clone()).await.expect(201);
    app.post("/lab/setnx/skus", sneaker.clone()).await.refused(409, "sku_exists");
    app.post("/lab/nothing/skus", sneaker).await.refused(404, "not_found");
    app.get("/lab/mutex/skus/sneaker").await.refused(404, "unknown_sku");
    app.get("/lab/setnx/skus/%00").await.refused(422, "invalid_request");
    app.get("/lab/setnx/orders").await.refused(405, "method_not_allowed");
    app.post("/lab/setnx/orders", json!({"sku": "boot"})).await.refused(404, "unknown_sku");
    let negative = json!({"sku": "sneaker", "quantity": -1});
    app.post("/lab/setnx/orders", negative).await.refused(422, "invalid_request");

    let crowd = post("/lab/stampede", json!({"strategy": "mutex", "stock": 1, "buyers": 1}));
    for (field, value) in [("strategy", json!("x")), ("stock", json!(0)), ("buyers", json!(2001))] {
        let answer = app.send(crowd.clone().with(field, value)).await;
        let detail = answer.refused(422, "invalid_request")["detail"].as_str().unwrap();
        assert!(detail.starts_with(field), "{detail}");
    }
    app.finish().await;
}

#[tokio::test]
async fn a_service_without_the_lab_has_neither_its_routes_nor_its_tables() {
    let app = TestApp::start().await;
    app.post("/lab/mutex/skus", json!({"sku": "a", "stock": 1})).await.refused(404, "not_found");
    let schemas = "SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'flashstock_lab%'";
    assert_eq!(sqlx::query_scalar::<_, i64>(schemas).fetch_one(app.db()).await.unwrap(), 0);
    app.finish().await;
}
