//! One key, at most one order.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn twenty_concurrent_requests_with_one_key_make_one_order() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 100).await;
    for round in 1..=5 {
        let answers = app.stampede(20, buy("sneaker").key(&format!("key-{round}"))).await;

        assert_eq!(answers.expect(&[("201", 20)]).ids().len(), 1);
        let replays = answers.iter().filter(|it| it.header("idempotent-replayed") == Some("true"));
        assert_eq!(replays.count(), 19);
        assert_eq!(app.counts("sneaker").await, [100 - round, 0, round]);
    }
    app.finish().await;
}

#[tokio::test]
async fn one_key_raced_on_two_skus_buys_one_of_them() {
    let app = TestApp::pair().await;
    app.create_sku("a", 100).await;
    app.create_sku("b", 100).await;

    // The two share no lock, so only the key's uniqueness stands between them.
    for round in 0..20 {
        let answers = app.race(["a", "b"].map(|sku| buy(sku).key(&format!("key-{round}")))).await;
        answers.expect(&[("201", 1), ("422 idempotency_key_reused", 1)]);
    }

    assert_eq!(app.counts("a").await[2] + app.counts("b").await[2], 20);
    app.finish().await;
}

#[tokio::test]
async fn a_key_sent_with_another_request_is_refused() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 10).await;
    let first = buy("sneaker").with("buyer", "ann").key("key");
    app.order(first.clone()).await;

    let changes = [
        ("quantity", json!(2)),
        ("buyer", json!("bob")),
        ("reference", json!("cart-2")),
        ("hold_seconds", json!(60)),
    ];
    for (field, value) in changes {
        app.send(first.clone().with(field, value)).await.refused(422, "idempotency_key_reused");
    }
    assert_eq!(app.counts("sneaker").await, [9, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn the_same_request_spelled_otherwise_is_a_repeat() {
    let app = TestApp::start().await;
    app.create_sku("7", 10).await;
    app.create_sku("b", 10).await;

    let single = app.order(buy("7").key("one")).await;
    assert_eq!(app.order(buy("7").key("\"one\"")).await, single);
    assert_eq!(app.order(order(json!({"quantity": 1, "sku": 7})).key("one")).await, single);
    assert_eq!(app.order(cart(&[("7", 1)]).key("one")).await, single);
    let both = app.order(cart(&[("7", 2), ("b", 1)]).key("two")).await;
    assert_eq!(app.order(cart(&[("b", 1), ("7", 1), ("7", 1)]).key("two")).await, both);

    assert_eq!(app.counts("7").await, [7, 0, 3]);
    app.finish().await;
}

#[tokio::test]
async fn a_refusal_does_not_use_the_key_up() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 0).await;
    let request = buy("sneaker").key("key");
    app.send(request.clone()).await.refused(409, "insufficient_stock");

    app.send(adjust("sneaker", json!({"delta": 1}))).await.expect(200);

    assert_eq!(app.send(request).await.expect(201).header("idempotent-replayed"), None);
    app.finish().await;
}

#[tokio::test]
async fn a_repeat_shows_the_order_as_it_now_stands_whatever_the_sale_does() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 1}), &["sneaker"], 2).await;
    let request = |buyer| hold("sneaker").with("buyer", buyer).key(buyer);
    let (ann, bob) = (app.order(request("ann")).await, app.order(request("bob")).await);
    assert_eq!(app.order(request("ann")).await, ann);

    app.patch("/sales/drop", json!({"paused": true})).await.expect(200);
    app.send(act(&ann, "cancel")).await.expect(200);
    app.run_out(&bob).await;

    assert_eq!(app.send(request("ann")).await.expect(201)["status"], "cancelled");
    assert_eq!(app.send(request("bob")).await.expect(201)["status"], "expired");
    assert_eq!(app.counts("sneaker").await, [2, 0, 0]);
    app.finish().await;
}

#[tokio::test]
async fn a_key_outlives_a_crash_and_the_bearer_key_that_sent_it() {
    let shop_key = |index| format!("the-shop-key-of-instance-{index}");
    let builder = TestApp::builder().instances(2).keys();
    let mut app =
        builder.settings(move |index, s| s.shop_keys = vec![shop_key(index)]).start().await;
    app.create_sku("sneaker", 10).await;
    let id = app.at(0).order(buy("sneaker").key("key").bearer(&shop_key(0))).await;

    app.kill(0).await;

    assert_eq!(app.at(1).order(buy("sneaker").key("key").bearer(&shop_key(1))).await, id);
    app.finish().await;
}
