//! Users' text stays text, on every route.

use flashstock::internals::LockKind;
use serde_json::json;

use super::steps::*;
use crate::support::*;

const NAMES: [&str; 15] = [
    "BANK CHARGES",
    "bank charges",
    " padded ",
    "a/b/stock",
    "{tag}:1",
    "}{",
    "it's \"quoted\"",
    "back\\slash,comma",
    "运动鞋 👟",
    "100%2F?x=1&y#z",
    "a+b*",
    "NULL",
    "007",
    "<b>bold</b>",
    "'); DELETE FROM orders; --",
];

/// Uses one name as sale, SKU, buyer and reference at once.
async fn sell_under(app: &TestApp, name: &str) {
    let path = encode(name);
    app.open_sale(json!({"sale": name, "per_buyer_limit": 1}), &[name], 5).await;
    app.patch(&format!("/skus/{path}"), json!({"segments": 2})).await.expect(200);
    app.patch(&format!("/sales/{path}"), json!({"per_buyer_limit": 2})).await.expect(200);
    app.send(adjust(name, json!({"delta": 1, "reason": name}))).await.expect(200);

    let answers = app.stampede(4, hold(name).with("buyer", name).with("reference", name)).await;
    let ids = answers.expect(&[("201", 2), ("409 buyer_limit_reached", 2)]).ids();
    let id = ids.first().unwrap();
    app.send(act(id, "confirm")).await.expect(200);
    app.send(act(id, "returns").with("items", lines(&[(name, 1)]))).await.expect(200);

    assert_eq!(app.counts(name).await, [5, 1, 0], "{name}");
    assert_eq!(app.get(&format!("/stock/{path}")).await["sku"], name);
    assert_eq!(app.get(&format!("/skus/{path}")).await["sale"], name);
    assert_eq!(app.get(&format!("/sales/{path}")).await["sale"], name);
    assert_eq!(column(&app.get(&format!("/sales/{path}/stock")).await["skus"], "sku"), [name]);
    assert_eq!(column(&app.get(&format!("/skus?prefix={path}")).await["skus"], "sku"), [name]);
    for filter in ["sku", "sale", "buyer", "reference"] {
        let found = app.get(&format!("/orders?{filter}={path}")).await;
        assert_eq!(column(&found["orders"], "reference"), [name, name], "by {filter}");
    }
}

async fn sell_all(lock: LockKind) {
    let app = TestApp::builder().instances(2).settings(move |_, s| s.lock = lock).start().await;

    futures_util::future::join_all(NAMES.map(|name| sell_under(&app, name))).await;

    let pages = app.pages("/skus?limit=1").await;
    let mut listed: Vec<_> = pages.iter().flat_map(|page| column(&page["skus"], "sku")).collect();
    let mut names = NAMES;
    listed.sort();
    names.sort();
    assert_eq!(listed, names);
    assert_eq!(app.get("/readyz").await["active_lock"], json!(lock));
    app.finish().await;
}

#[tokio::test]
async fn odd_names_work_on_every_route_with_the_redis_lock() {
    sell_all(LockKind::Redis).await;
}

#[tokio::test]
async fn odd_names_work_on_every_route_with_the_postgres_lock() {
    sell_all(LockKind::Postgres).await;
}
