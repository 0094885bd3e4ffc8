//! Returns, whole and partial.

use serde_json::json;

use super::steps::*;
use crate::support::*;

fn give_back(id: &str, items: &[(&str, i64)]) -> Request {
    act(id, "returns").with("items", lines(items))
}

/// Three of `a` and two of `b`, bought from ten of each.
async fn bought(app: &TestApp) -> String {
    app.create_sku("a", 10).await;
    app.create_sku("b", 10).await;
    app.order(cart(&[("a", 3), ("b", 2)])).await
}

#[tokio::test]
async fn a_part_comes_back_and_then_the_rest() {
    let app = TestApp::start().await;
    let id = bought(&app).await;

    let part = app.send(give_back(&id, &[("a", 1)])).await;
    let items = json!([
        {"sku": "a", "quantity": 3, "returned": 1},
        {"sku": "b", "quantity": 2, "returned": 0},
    ]);
    assert_eq!(part.expect(200)["items"], items);
    assert_eq!(app.counts("a").await, [8, 0, 2]);

    app.send(act(&id, "returns")).await.expect(200);
    assert_eq!([app.counts("a").await, app.counts("b").await], [[10, 0, 0], [10, 0, 0]]);
    app.finish().await;
}

#[tokio::test]
async fn more_than_remains_is_refused_whole() {
    let app = TestApp::start().await;
    let id = bought(&app).await;
    app.create_sku("other", 10).await;
    app.send(give_back(&id, &[("a", 1)])).await.expect(200);

    for items in [&[("a", 3)][..], &[("a", 1), ("a", 2)], &[("b", 1), ("a", 3)], &[("other", 1)]] {
        app.send(give_back(&id, items)).await.refused(409, "return_exceeds_order");
    }
    app.send(give_back(&id, &[])).await.refused(422, "invalid_request").names("items");

    assert_eq!([app.counts("a").await, app.counts("b").await], [[8, 0, 2], [8, 0, 2]]);
    app.finish().await;
}

#[tokio::test]
async fn racing_returns_stop_at_what_was_bought() {
    let app = TestApp::pair().await;
    app.create_sku("a", 10).await;
    // With other units sold, a return too many would break no constraint.
    app.order(buy("a").with("quantity", 7)).await;
    for _ in 0..ROUNDS {
        let id = app.order(buy("a").with("quantity", 3)).await;

        let answers = app.stampede(20, give_back(&id, &[("a", 1)])).await;

        answers.expect(&[("200", 3), ("409 return_exceeds_order", 17)]);
        assert_eq!(app.counts("a").await, [3, 0, 7]);
    }
    app.finish().await;
}

#[tokio::test]
async fn a_keyed_return_happens_once() {
    let app = TestApp::pair().await;
    let id = bought(&app).await;

    app.stampede(20, give_back(&id, &[("a", 1)]).key("parcel")).await.expect(&[("200", 20)]);

    let other = app.send(give_back(&id, &[("b", 1)]).key("parcel")).await;
    other.refused(422, "idempotency_key_reused");
    assert_eq!([app.counts("a").await, app.counts("b").await], [[8, 0, 2], [8, 0, 2]]);
    app.finish().await;
}

#[tokio::test]
async fn a_partial_return_frees_that_much_of_the_limit() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 3}), &["a"], 10).await;
    let anns = |quantity: u32| buy("a").with("buyer", "ann").with("quantity", quantity);
    let id = app.order(anns(3)).await;

    app.send(give_back(&id, &[("a", 1)])).await.expect(200);

    app.send(anns(2)).await.refused(409, "buyer_limit_reached");
    app.order(anns(1)).await;
    app.finish().await;
}
