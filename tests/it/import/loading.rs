//! What an import does to the service, also when it is repeated or interrupted.

use flashstock::internals::local::Proxy;
use serde_json::json;

use super::{assert_catalog, catalog, import};
use crate::support::{ADMIN_KEY, READ_KEY, TestApp, buy};

const LIST: &str = "sku,stock\ncap,5\ntee,3\n";

#[tokio::test]
async fn a_second_run_never_brings_sold_units_back() {
    let app = TestApp::start().await;
    import(app.url(), LIST, &[]).run().await.prints("created 2 SKUs with 8 units; 0 already");
    app.order(buy("cap")).await;

    let again = import(app.url(), format!("{LIST}bag,1\n"), &[]).run().await;
    again.prints("line 2: \"cap\" already exists with stock 4; left alone");
    again.prints("created 1 SKU with 1 unit; 2 already existed");
    assert_catalog(&app, &[("bag", 1), ("cap", 4), ("tee", 3)]).await;
    app.finish().await;
}

#[tokio::test]
async fn two_runs_at_once_create_each_sku_once() {
    let app = TestApp::start().await;
    let (proxy, url) = Proxy::before(app.url()).unwrap();
    let mut gate = proxy.hold_request(b"POST /imports/items");
    let list = "sku,stock\ncap,5\n";
    let slow = tokio::spawn(import(&url, list, &[]).run());
    gate.reached().await;
    import(app.url(), list, &[]).run().await.prints("created 1 SKU");
    gate.release();

    slow.await.unwrap().prints("created 0 SKUs with 0 units; 1 already existed");
    assert_catalog(&app, &[("cap", 5)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_lost_answer_is_retried_and_counted_once() {
    let app = TestApp::start().await;
    let (proxy, url) = Proxy::before(app.url()).unwrap();
    let mut lost = proxy.drop_reply(b"POST /imports/items");
    import(&url, LIST, &[]).run().await.prints("created 2 SKUs with 8 units; 0 already");
    lost.reached().await;
    assert_catalog(&app, &[("cap", 5), ("tee", 3)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_list_longer_than_a_page_is_loaded_and_recognised_whole() {
    let app = TestApp::start().await;
    let rows: String = (0..1_500).map(|n| format!("{n:05},2\n")).collect();
    let list = format!("sku,stock\n{rows}");
    import(app.url(), &list, &[]).run().await.prints("created 1500 SKUs with 3000 units");
    assert_eq!(app.get("/totals").await["stock"], 3_000);
    import(app.url(), &list, &["--dry-run"]).run().await.prints("0 units; 1500 already existed");
    app.finish().await;
}

#[tokio::test]
async fn new_skus_join_the_sale_and_old_ones_stay_where_they_are() {
    let app = TestApp::start().await;
    let into_sale = || import(app.url(), LIST, &["--sale", "drop 1/2"]).run();
    into_sale().await.refuses("there is no sale \"drop 1/2\"");
    assert_catalog(&app, &[]).await;

    app.create_sale(json!({"sale": "drop 1/2"})).await;
    app.create_sku("tee", 9).await;
    into_sale().await.prints("\"tee\" already exists with stock 9, outside this sale");
    assert_eq!(app.get("/skus/cap").await["sale"], "drop 1/2");
    assert!(app.get("/skus/tee").await.expect(200)["sale"].is_null());
    app.finish().await;
}

#[tokio::test]
async fn it_needs_an_admin_key_and_never_prints_one() {
    let app = TestApp::builder().keys().start().await;
    import(app.url(), LIST, &[]).run().await.refuses("FLASHSTOCK_KEY");
    let reader = import(app.url(), LIST, &[]).key(READ_KEY).run().await;
    assert!(!reader.refuses("403 Forbidden; put an admin key").err.contains(READ_KEY));
    assert!(catalog(&app).await.is_empty());

    import(app.url(), LIST, &[]).key(ADMIN_KEY).run().await.prints("created 2 SKUs");
    let mut beside_the_service = import(app.url(), LIST, &[]);
    beside_the_service.command.env("FLASHSTOCK_ADMIN_KEYS", format!("Ann: {ADMIN_KEY}, other"));
    beside_the_service.run().await.prints("2 already existed");
    app.finish().await;
}

#[tokio::test]
async fn without_the_service_only_a_dry_run_goes_on() {
    let app = TestApp::start().await;
    let (proxy, url) = Proxy::before(app.url()).unwrap();
    proxy.set_down(true);
    import(&url, LIST, &[]).run().await.refuses("cannot reach");
    let dry = import(&url, LIST, &["--dry-run"]).run().await;
    assert!(dry.prints("would create 2 SKUs").err.contains("only the file was checked"));

    let misplaced = format!("{}/shop", app.url());
    import(&misplaced, LIST, &[]).run().await.refuses("--url");
    app.finish().await;
}

#[tokio::test]
async fn an_archived_sku_is_known_to_exist() {
    let app = TestApp::start().await;
    app.create_sku("cap", 1).await;
    app.patch("/skus/cap", json!({"archived": true})).await.expect(200);

    let dry = import(app.url(), LIST, &["--dry-run"]).run().await;

    dry.prints("line 2: \"cap\" already exists with stock 1");
    app.finish().await;
}
