//! The first release's two SQL calls, `load_batch` and `commit_batch`, beside a new instance.

use flashstock::internals::local::Proxy;
use serde_json::json;

use crate::{service::rig::*, support::*};

const ID: &str = "01900000-0000-7000-8000-000000000001";

async fn shop() -> (TestApp, Proxy) {
    let (app, proxy) = two_holders().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 1}), &["small", "large"], 5).await;
    sql(&app, include_str!("old_calls.sql")).await.unwrap();
    (app, proxy)
}

fn ann(sku: &str) -> Request {
    hold(sku).with("buyer", "ann")
}

async fn old(app: &TestApp, call: &str) {
    sql(app, &format!("CALL old_{call}")).await.unwrap();
}

async fn old_is_fenced(app: &TestApp, call: &str) {
    let error = sql(app, &format!("CALL old_{call}")).await.unwrap_err();
    assert!(error.to_string().contains("fenced"), "{error}");
}

#[tokio::test]
async fn each_release_counts_the_others_orders_against_the_limit() {
    let (app, _proxy) = shop().await;

    old(&app, "load('small', 'ann')").await;
    old(&app, &format!("hold('{ID}', 'ann')")).await;
    app.send(ann("large")).await.refused(409, "buyer_limit_reached");

    old(&app, &format!("load('small', 'ann', '{{{ID}}}')")).await;
    old(&app, "cancel()").await;
    app.order(ann("large")).await;

    old(&app, "load('small', 'ann')").await;
    assert_eq!(count(&app, "SELECT total_rows[1].units FROM loaded").await, 1);
    let events = app.get("/events?last=3").await["events"].clone();
    assert_eq!([&events[0]["type"], &events[1]["type"]], ["order.held", "order.cancelled"]);
    assert_eq!(events[1]["items"], json!([{"sku": "small", "quantity": 1}]));
    app.finish().await;
}

#[tokio::test]
async fn a_new_commit_fences_a_stale_old_one() {
    let (app, _proxy) = shop().await;

    old(&app, "load('small', 'ann')").await;
    let id = app.order(ann("large")).await;
    old_is_fenced(&app, &format!("hold('{ID}', 'ann')")).await;

    // An extension moves no units, and the old release does not know an order's version.
    for step in [act(&id, "extend").with("hold_seconds", 900), act(&id, "confirm")] {
        old(&app, &format!("load('large', 'ann', '{{{id}}}')")).await;
        app.send(step).await.expect(200);
        old_is_fenced(&app, "cancel()").await;
    }
    app.finish().await;
}

#[tokio::test]
async fn an_old_commit_fences_a_stale_new_one() {
    let (app, proxy) = shop().await;

    let (gate, stale) = stall(&proxy, &app, ann("large")).await;
    old(&app, "load('small', 'ann')").await;
    old(&app, &format!("hold('{ID}', 'ann')")).await;
    gate.release();
    stale.await.unwrap().refused(409, "buyer_limit_reached");

    let (gate, stale) = stall(&proxy, &app, act(ID, "confirm")).await;
    old(&app, &format!("load('small', 'ann', '{{{ID}}}')")).await;
    old(&app, "cancel()").await;
    gate.release();
    stale.await.unwrap().refused(409, "order_cancelled");
    app.finish().await;
}
