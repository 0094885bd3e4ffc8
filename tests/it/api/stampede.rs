//! Many buyers, little stock.

use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_thousand_buyers_on_two_instances_get_exactly_the_supply() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 100).await;
    let request = |n: usize| buy("sneaker").with("buyer", n).key(&format!("key-{n}"));

    let answers = app.race((0..1000).map(request)).await;

    answers.expect(&[("201", 100), ("409 insufficient_stock", 900)]);
    assert_eq!(app.counts("sneaker").await, [0, 0, 100]);
    let stored = sqlx::query_scalar("SELECT id::text FROM orders").fetch_all(app.db()).await;
    assert_eq!(answers.ids(), stored.unwrap().into_iter().collect());

    let winners: Vec<_> = (0..1000).filter(|&n| answers[n].status == 201).collect();
    let retries = app.race(winners.iter().copied().map(request)).await;
    for (&n, retry) in winners.iter().zip(retries.iter()) {
        assert_eq!(retry.expect(201).body, answers[n].body);
        assert_eq!(retry.header("idempotent-replayed"), Some("true"));
    }
    app.finish().await;
}

#[tokio::test]
async fn the_last_unit_is_sold_once() {
    let app = TestApp::pair().await;
    for round in 0..5 {
        let sku = format!("last-{round}");
        app.create_sku(&sku, 1).await;
        app.stampede(50, buy(&sku)).await.expect(&[("201", 1), ("409 insufficient_stock", 49)]);
    }
    app.finish().await;
}

#[tokio::test]
async fn contention_is_never_sold_out() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 200).await;
    app.stampede(200, buy("sneaker")).await.expect(&[("201", 200)]);
    assert_eq!(app.counts("sneaker").await, [0, 0, 200]);
    app.finish().await;
}

#[tokio::test]
async fn an_order_can_be_read_back_at_its_location_on_another_instance() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 5).await;

    let request = buy("sneaker").with("quantity", 2).with("buyer", "u-17").with("reference", 981);
    let placed = app.send(request).await;

    assert_eq!(placed.expect(201)["status"], "confirmed");
    assert_eq!((&placed["buyer"], &placed["reference"]), (&json!("u-17"), &json!("981")));
    assert_eq!(placed["items"], json!([{"sku": "sneaker", "quantity": 2, "returned": 0}]));
    assert_eq!(placed["confirmed_at"], placed["created_at"]);
    assert!(placed["expires_at"].is_null());
    assert_eq!(placed.header("idempotent-replayed"), None);
    let read = app.at(1).get(placed.header("location").unwrap()).await;
    assert_eq!(read.expect(200).body, placed.body);
    app.finish().await;
}

#[tokio::test]
async fn a_refusal_says_what_is_left_and_whether_more_may_come() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 2).await;
    let refusal = async |quantity: u32| {
        let answer = app.send(buy("sneaker").with("quantity", quantity)).await;
        answer.refused(409, "insufficient_stock").names("sneaker");
        json!([answer["sku"], answer["stock"], answer["state"]])
    };

    assert_eq!(refusal(3).await, json!(["sneaker", 2, "on_sale"]));
    let id = app.order(super::steps::hold("sneaker").with("quantity", 2)).await;
    assert_eq!(refusal(1).await, json!(["sneaker", 0, "all_held"]));
    app.send(act(&id, "confirm")).await.expect(200);
    assert_eq!(refusal(1).await, json!(["sneaker", 0, "sold_out"]));
    app.finish().await;
}
