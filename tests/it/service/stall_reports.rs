//! What waits too long gets a 503, loses nothing, and is named once in the log and in a metric.
//!
//! These run the binary, since the instances of a test process share their metrics.

use flashstock::internals::LockKey;
use futures_util::future::join_all;
use serde_json::json;

use super::rig::*;
use crate::support::*;

const LOCKED_ROWS: &str = "flashstock_locked_rows";

/// The instance that set the shop up makes way for one with a short deadline.
async fn serve(app: &mut TestApp) -> Served {
    app.stop(0).await;
    Served::start(app, &[("FLASHSTOCK_COMMAND_DEADLINE_MS", "2000")]).await
}

async fn all_time_out(served: &Served, requests: &[Request]) {
    let twice = requests.iter().chain(requests).map(|it| served.client.send(it.clone()));
    for answer in join_all(twice).await {
        assert_eq!(answer.refused(503, "overloaded").header("retry-after"), Some("1"));
    }
}

/// By row, by lock, and other.
async fn stalls(served: &Served) -> Vec<u64> {
    let series =
        ["row", "lock", "other"].map(|it| format!("flashstock_stalls_total{{cause=\"{it}\"}}"));
    join_all(series.iter().map(|series| metric(&served.client, series))).await
}

#[track_caller]
fn assert_warned_once(served: &Served, name: &str) {
    let log = served.process.output();
    let warnings = log.lines().filter(|line| line.contains("WARN") && line.contains(name));
    assert_eq!(warnings.count(), 1, "{name} in:\n{log}");
}

#[tokio::test]
async fn each_kind_of_locked_row_is_named_once() {
    let mut app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 5}), &["sneaker"], 5).await;
    app.open_sale(json!({"sale": "outlet"}), &["boot"], 5).await;
    for sku in ["sock", "cap", "mug"] {
        app.create_sku(sku, 5).await;
    }
    let id = app.order(hold("mug")).await;
    app.order(buy("boot").with("buyer", "annabel")).await;
    let served = serve(&mut app).await;
    let psql = left_open(
        &app,
        "SELECT FROM stock WHERE sku = 'sock' FOR UPDATE;
         SELECT FROM skus WHERE sku = 'cap' FOR UPDATE;
         SELECT FROM sales WHERE sale = 'drop' FOR UPDATE;
         SELECT FROM orders WHERE status = 'held' FOR UPDATE;
         SELECT FROM buyer_totals FOR UPDATE",
    )
    .await;
    let requests = [
        buy("sock").key("sock"),
        post("/skus/cap/adjustments", json!({"delta": 1})).key("cap"),
        buy("sneaker").with("buyer", "bob").key("sneaker"),
        act(&id, "confirm"),
        buy("boot").with("buyer", "annabel").key("boot"),
    ];

    all_time_out(&served, &requests).await;

    until("all are reported", async || metric(&served.client, LOCKED_ROWS).await == 5).await;
    psql.rollback().await.unwrap();
    for request in requests {
        let answer = served.client.send(request).await;
        assert!(answer.status < 300, "{}", answer.text);
        assert_eq!(answer.header("idempotent-replayed"), None);
    }
    until("none is locked", async || metric(&served.client, LOCKED_ROWS).await == 0).await;
    assert_eq!(stalls(&served).await[0], 5);
    for name in ["stock of `sock`", "SKU `cap`", "sale `drop`", &id, "total in sale `outlet`"] {
        assert_warned_once(&served, name);
    }
    assert!(!served.process.output().contains("annabel"), "a buyer is named in the log");
    served.client.audit().await;
}

#[tokio::test]
async fn a_row_that_only_a_lapsed_hold_wants_is_named_too() {
    let mut app = TestApp::start().await;
    app.create_sku("sneaker", 1).await;
    app.create_sku("sock", 1).await;
    app.order(hold("sneaker")).await;
    let served = serve(&mut app).await;
    let psql = left_open(&app, "SELECT FROM stock WHERE sku = 'sneaker' FOR UPDATE").await;

    sql(&app, "UPDATE orders SET expires_at = now()").await.unwrap();

    until("it is reported", async || metric(&served.client, LOCKED_ROWS).await == 1).await;
    served.client.order(buy("sock")).await;
    psql.rollback().await.unwrap();
    until("the hold is swept", async || served.client.counts("sneaker").await == [1, 0, 0]).await;
    assert_warned_once(&served, "stock of `sneaker`");
}

#[tokio::test]
async fn a_locked_table_is_reported_once() {
    let mut app = TestApp::start().await;
    app.create_sku("sneaker", 5).await;
    let served = serve(&mut app).await;
    let psql = left_open(&app, "LOCK orders").await;

    all_time_out(&served, &[buy("sneaker")]).await;

    psql.rollback().await.unwrap();
    served.client.order(buy("sneaker")).await;
    assert_eq!(served.client.counts("sneaker").await, [4, 0, 1]);
    assert_eq!(stalls(&served).await, [0, 0, 1]);
    assert_warned_once(&served, "a whole table");
}

#[tokio::test]
async fn a_lock_whose_holder_is_gone_is_named_once() {
    let mut app = TestApp::start().await;
    app.create_sku("sneaker", 5).await;
    let served = serve(&mut app).await;
    take_lock(&app, "flashstock", LockKey::Stock("sneaker".parse().unwrap(), 0)).await;

    all_time_out(&served, &[buy("sneaker")]).await;

    assert_eq!(served.client.counts("sneaker").await, [5, 0, 0]);
    assert_eq!(stalls(&served).await, [0, 1, 0]);
    assert_warned_once(&served, "stock:0:sneaker");
}
