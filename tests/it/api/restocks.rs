//! Changing the supply in mid-sale.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn a_restock_reopens_a_sold_out_sku_on_every_instance() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 2).await;
    app.stampede(10, buy("sneaker")).await.expect(&[("201", 2), ("409 insufficient_stock", 8)]);

    let sku = app.send(adjust("sneaker", json!({"delta": 5, "reason": "found a pallet"}))).await;

    assert_eq!((&sku.expect(200)["stock"], &sku["supplied"]), (&json!(5), &json!(7)));
    app.stampede(10, buy("sneaker")).await.expect(&[("201", 5), ("409 insufficient_stock", 5)]);
    let event = &app.events("stock.adjusted").await[0];
    assert_eq!((&event["delta"], &event["reason"]), (&json!(5), &json!("found a pallet")));
    app.finish().await;
}

#[tokio::test]
async fn a_stale_edit_does_not_restore_sold_stock() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 100).await;
    let set = |expected: i64| adjust("sneaker", json!({"stock": 100, "expected_stock": expected}));
    for round in 1..=ROUNDS {
        app.at(1).order(buy("sneaker").with("quantity", 5)).await;

        app.send(set(100)).await.refused(409, "stock_changed").names("95");
        assert_eq!(app.counts("sneaker").await, [95, 0, 5 * round]);

        app.stampede(10, set(95)).await.expect(&[("200", 1), ("409 stock_changed", 9)]);
        assert_eq!(app.counts("sneaker").await, [100, 0, 5 * round]);
    }
    app.finish().await;
}

#[tokio::test]
async fn only_unsold_and_unheld_units_can_be_withdrawn() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 10).await;
    app.order(hold("sneaker").with("quantity", 4)).await;

    app.send(adjust("sneaker", json!({"delta": -7}))).await.refused(409, "insufficient_stock");
    app.send(adjust("sneaker", json!({"delta": -6}))).await.expect(200);

    assert_eq!(app.counts("sneaker").await, [0, 4, 0]);
    app.send(adjust("typo", json!({"delta": 1}))).await.refused(404, "unknown_sku");
    app.finish().await;
}

#[tokio::test]
async fn a_keyed_restock_happens_once() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 0).await;
    let by_delta = adjust("sneaker", json!({"delta": 5})).key("pallet");
    let by_count = adjust("sneaker", json!({"stock": 8, "expected_stock": 5})).key("count");

    app.stampede(20, by_delta.clone()).await.expect(&[("200", 20)]);
    app.stampede(20, by_count).await.expect(&[("200", 20)]);

    app.send(by_delta.with("delta", 6)).await.refused(422, "idempotency_key_reused");
    assert_eq!(app.counts("sneaker").await, [8, 0, 0]);
    app.finish().await;
}

#[tokio::test]
async fn restocks_raced_against_buyers_lose_no_unit() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 20).await;
    let mix = [buy("sneaker"), buy("sneaker"), adjust("sneaker", json!({"delta": 1}))];

    let answers = app.race(mix.into_iter().cycle().take(150)).await;

    let sold = answers.created();
    answers.expect(&[("200", 50), ("201", sold), ("409 insufficient_stock", 100 - sold)]);
    assert_eq!(app.counts("sneaker").await, [70 - sold as i64, 0, sold as i64]);
    app.finish().await;
}
