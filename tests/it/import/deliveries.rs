//! `--update add`: a delivery is added once, however it is repeated.

use flashstock::internals::local::Proxy;
use serde_json::json;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{Report, assert_catalog, dry_run, import, in_mid_sale, upload};
use crate::support::TestApp;

const LIST: &str = "sku,stock\ncap,8\ntee,3\n";
const ADD: &[&str] = &["--update", "add", "--id", "DN-21"];

async fn add(app: &TestApp, list: &str, flags: &[&str]) -> Report {
    import(app.url(), list, &[&["--update", "add"], flags].concat()).run().await
}

#[tokio::test]
async fn it_needs_an_id_and_nothing_else_takes_one() {
    let app = in_mid_sale().await;
    add(&app, LIST, &[]).await.refuses("--update add needs --id");
    app.send(upload("update=add", LIST)).await.refused(422, "invalid_request");
    dry_run(&app, LIST, &["--update", "set", "--id", "1"]).await.refuses("is for --update add");
    assert_catalog(&app, &[("cap", 6)]).await;
    app.finish().await;
}

#[tokio::test]
async fn the_same_counts_are_added_again_only_under_a_new_id() {
    let app = in_mid_sale().await;
    add(&app, LIST, &["--id", "1"]).await.prints("1 updated");
    add(&app, "Qty;SKU\n3;tee\n8;cap\n", &["--id", "1"]).await.prints("2 added before");
    assert_catalog(&app, &[("cap", 14), ("tee", 3)]).await;

    add(&app, LIST, &["--id", "2"]).await.prints("2 updated");
    let other_count = add(&app, "sku,stock\ncap,80\n", &["--id", "2"]).await;
    other_count.refuses("line 2: \"cap\" has had this delivery with another count");
    assert_catalog(&app, &[("cap", 22), ("tee", 6)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_deleted_sku_takes_its_delivery_again() {
    let app = in_mid_sale().await;
    add(&app, LIST, &["--id", "1"]).await.prints("1 updated");
    app.delete("/skus/tee").await.expect(204);

    add(&app, LIST, &["--id", "1"]).await.prints("1 added before");

    assert_catalog(&app, &[("cap", 14), ("tee", 3)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_mended_file_adds_only_what_was_left_out() {
    let app = in_mid_sale().await;
    let with_a_typo = "sku,stock\ncap,8\ntee,3x\n";
    add(&app, with_a_typo, &["--id", "DN-21", "--skip-bad-rows"]).await.prints("1 updated");

    add(&app, LIST, &["--id", "DN-21"]).await.prints("1 added before");

    assert_catalog(&app, &[("cap", 14), ("tee", 3)]).await;
    app.finish().await;
}

#[tokio::test]
async fn it_is_one_delivery_in_any_case_and_for_any_reason_and_the_history_names_it() {
    let app = in_mid_sale().await;
    add(&app, LIST, &["--id", "DN-21", "--reason", "restock"]).await.prints("1 updated");

    add(&app, LIST, &["--id", "dn-21"]).await.prints("2 added before");
    add(&app, LIST, &["--id", "Dn-21", "--reason", "late", "--defer"]).await.prints("2 added");
    let items = json!([{"sku": "cap", "count": 8}, {"sku": "bag", "count": 1}]);
    let body = json!({"terms": {"update": "add", "id": "dN-21"}, "items": items});
    let added = app.post("/imports/added", body).await;

    assert_eq!(added["added"][0]["effect"], "added_before");
    assert!(added["added"][1].is_null());
    assert_catalog(&app, &[("cap", 14), ("tee", 3)]).await;
    for sku in ["cap", "tee"] {
        let history = app.get(&format!("/skus/{sku}/adjustments")).await;
        assert_eq!(history["adjustments"][0]["reason"], "restock (delivery DN-21)");
    }
    app.finish().await;
}

#[tokio::test]
async fn a_delivery_that_format_2_stored_is_not_added_again() {
    let digest = |parts: [&str; 3]| {
        let hash = Sha256::digest(parts.map(|part| format!("{part}\0")).concat());
        Uuid::from_slice(&hash[..16]).unwrap()
    };
    let app = in_mid_sale().await;
    for (id, change, reason) in
        [("DN-1", "by 8", "import"), ("dn-2", "by 8", ""), ("Note 3", "by 8, deferred", "late")]
    {
        let insert = sqlx::query("INSERT INTO receipts (key, fingerprint) VALUES ($1, $2)");
        let insert = insert.bind(digest(["import", id, "cap"]));
        insert.bind(digest(["cap", change, reason])).execute(app.db()).await.unwrap();
    }

    for id in ["DN-1", "dn-1", "dn-2", "DN-2", "Note 3"] {
        let again = add(&app, "sku,stock\ncap,8\n", &["--id", id, "--reason", "late"]).await;
        again.prints("1 added before");
    }
    let items = json!([{"sku": "cap", "count": 8}]);
    let body = json!({"terms": {"update": "add", "id": "DN-1"}, "items": items});
    assert_eq!(app.post("/imports/items", body).await["outcomes"][0]["effect"], "added_before");
    assert_catalog(&app, &[("cap", 6)]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_run_that_is_cut_off_is_finished_by_the_next() {
    let app = TestApp::start().await;
    let rows: String = (0..1_500).map(|n| format!("s{n},2\n")).collect();
    let list = format!("sku,stock\n{rows}");
    let (proxy, url) = Proxy::before(app.url()).unwrap();
    let mut first_part = proxy.hold_request(b"POST /imports/items");
    let first_run = tokio::spawn(import(&url, &list, ADD).run());
    first_part.reached().await;
    let mut second_part = proxy.hold_request(b"\"s1000\"");
    first_part.release();
    second_part.reached().await;
    first_run.abort();
    assert_eq!(app.get("/totals").await["stock"], 2_000);

    let again = import(app.url(), &list, ADD).run().await;

    again.prints("created 500 SKUs").prints("1000 added before");
    assert_eq!(app.get("/totals").await["stock"], 3_000);
    app.finish().await;
}

#[tokio::test]
async fn two_runs_at_once_add_a_delivery_once() {
    let app = in_mid_sale().await;
    let (proxy, url) = Proxy::before(app.url()).unwrap();
    let mut gate = proxy.hold_request(b"POST /imports/items");
    let slow = tokio::spawn(import(&url, LIST, ADD).run());
    gate.reached().await;
    add(&app, LIST, &["--id", "dn-21", "--reason", "late"]).await.prints("1 updated");
    gate.release();

    slow.await.unwrap().prints("2 added before");
    assert_catalog(&app, &[("cap", 14), ("tee", 3)]).await;
    app.finish().await;
}
