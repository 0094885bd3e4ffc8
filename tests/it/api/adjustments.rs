//! Stating a total, and adjusting many SKUs at once.

use serde_json::{Value, json};

use super::steps::*;
use crate::support::*;

fn adjust_all(each: Value) -> Request {
    post("/adjustments", json!({"adjustments": each}))
}

#[tokio::test]
async fn a_total_brings_no_sold_unit_back_however_often_it_is_stated() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 10).await;
    app.order(buy("sneaker").with("quantity", 6)).await;
    let mix = [buy("sneaker"), buy("sneaker"), adjust("sneaker", json!({"supplied": 12}))];

    let sold = app.race(mix.into_iter().cycle().take(90)).await.created() as i64;

    assert_eq!(app.counts("sneaker").await, [6 - sold, 0, 6 + sold]);
    assert_eq!(app.events("stock.adjusted").await.len(), 1);
    app.send(adjust("sneaker", json!({"supplied": 5}))).await.refused(409, "insufficient_stock");
    app.send(adjust("sneaker", json!({"supplied": 20, "delta": 1})))
        .await
        .refused(422, "invalid_request");
    app.finish().await;
}

#[tokio::test]
async fn many_adjustments_land_together_or_not_at_all() {
    let app = TestApp::start().await;
    for sku in ["a", "b", "c"] {
        app.create_sku(sku, 5).await;
    }
    let with = |last: Value| {
        let each =
            json!([{"sku": "a", "delta": 2}, {"sku": "b", "supplied": 1, "reason": "flood"}, last]);
        adjust_all(each).with("reason", "count")
    };
    for (last, status, code, named) in [
        (json!({"sku": "c", "delta": -6}), 409, "insufficient_stock", "`c`"),
        (json!({"sku": "c", "stock": 1, "expected_stock": 4}), 409, "stock_changed", "`c`"),
        (json!({"sku": "d", "delta": 1}), 404, "unknown_sku", "`d`"),
        (json!({"sku": "a", "delta": 1}), 422, "invalid_request", "`a` is listed twice"),
        (json!({"sku": "c"}), 422, "invalid_request", "adjustments[2]"),
    ] {
        app.send(with(last)).await.refused(status, code).names(named);
    }
    assert_eq!(app.get("/totals").await["supplied"], 15);

    let done = app.send(with(json!({"sku": "c", "stock": 9, "expected_stock": 5}))).await;

    assert_eq!([0, 1, 2].map(|place| &done.expect(200)["skus"][place]["stock"]), [7, 1, 9]);
    let events = json!(app.events("stock.adjusted").await);
    assert_eq!(column(&events, "reason"), ["count", "flood", "count"]);
    app.finish().await;
}

#[tokio::test]
async fn two_thousand_are_adjusted_once_under_a_key_and_more_are_refused() {
    let app = TestApp::pair().await;
    let each = |range: std::ops::Range<i64>, field: &str| {
        Value::from_iter(range.map(|n| json!({"sku": n, field: 3})))
    };
    for range in [0..1_000, 1_000..2_000] {
        app.post("/imports/items", json!({"terms": {}, "items": each(range, "count")}))
            .await
            .expect(200);
    }
    let delivery = adjust_all(each(0..2_000, "delta")).key("pallet");

    let answers = app.stampede(2, delivery).await;

    answers.expect(&[("200", 2)]);
    assert_eq!(answers.iter().filter(|it| it.header("idempotent-replayed").is_some()).count(), 1);
    app.send(adjust_all(each(0..1_999, "delta")).key("pallet"))
        .await
        .refused(422, "idempotency_key_reused");
    for range in [0..0, 0..2_001] {
        app.send(adjust_all(each(range, "delta")))
            .await
            .refused(422, "invalid_request")
            .names("1 to 2000");
    }
    assert_eq!(app.get("/totals").await["stock"], 12_000);
    app.finish().await;
}
