//! Stock split into segments, which callers never see.

use serde_json::json;

use super::steps::*;
use crate::support::*;

async fn split_in_ten(app: &TestApp, sale: Option<&str>) {
    app.create_sku_with(json!({"sku": "sneaker", "stock": 200, "segments": 10, "sale": sale}))
        .await;
    let sql = "SELECT stock::bigint FROM stock WHERE sku = 'sneaker'";
    let rows: Vec<i64> = sqlx::query_scalar(sql).fetch_all(app.db()).await.unwrap();
    assert_eq!(rows, [20; 10]);
}

#[tokio::test]
async fn an_order_larger_than_any_segment_merges_several() {
    let app = TestApp::pair().await;
    split_in_ten(&app, None).await;

    let placed = app.send(buy("sneaker").with("quantity", 35)).await;

    assert_eq!(
        placed.expect(201)["items"],
        json!([{"sku": "sneaker", "quantity": 35, "returned": 0}])
    );
    let too_many = app.at(1).send(buy("sneaker").with("quantity", 166)).await;
    assert_eq!(too_many.refused(409, "insufficient_stock")["stock"], 165);
    app.at(1).order(buy("sneaker").with("quantity", 165)).await;
    app.send(act(&placed.id(), "returns")).await.expect(200);
    let page = json!({
        "sku": "sneaker", "stock": 35, "held": 0, "sold": 165, "state": "on_sale", "waitlist_first": false,
    });
    assert_eq!(app.get("/stock/sneaker?fresh=true").await.body, page);
    app.finish().await;
}

#[tokio::test]
async fn mixed_quantities_that_add_up_to_the_supply_all_succeed() {
    let app = TestApp::pair().await;
    split_in_ten(&app, None).await;
    let quantities = [1, 7, 3, 13, 2, 19, 5].repeat(4);

    let answers = app.race(quantities.iter().map(|n| buy("sneaker").with("quantity", n))).await;

    answers.expect(&[("201", 28)]);
    assert_eq!(app.counts("sneaker").await, [0, 0, 200]);
    app.finish().await;
}

#[tokio::test]
async fn a_stampede_empties_every_segment() {
    let app = TestApp::builder().instances(3).start().await;
    split_in_ten(&app, None).await;
    let answers = app.stampede(300, buy("sneaker")).await;
    answers.expect(&[("201", 200), ("409 insufficient_stock", 100)]);
    app.finish().await;
}

#[tokio::test]
async fn a_buyers_limit_is_exact_across_segments() {
    let app = TestApp::pair().await;
    app.create_sale(json!({"sale": "drop", "per_buyer_limit": 2})).await;
    split_in_ten(&app, Some("drop")).await;

    for buyer in 0..ROUNDS {
        let answers = app.stampede(10, buy("sneaker").with("buyer", buyer)).await;
        answers.expect(&[("201", 2), ("409 buyer_limit_reached", 8)]);
    }
    app.finish().await;
}

#[tokio::test]
async fn double_cancels_are_exact_across_segments() {
    let app = TestApp::pair().await;
    split_in_ten(&app, None).await;
    app.order(hold("sneaker").with("quantity", 100)).await;
    for _ in 0..ROUNDS {
        let holds = app.race([35, 1, 25, 7].map(|n| hold("sneaker").with("quantity", n))).await;

        let answers = app.race(holds.ids().iter().flat_map(|id| vec![act(id, "cancel"); 4])).await;

        answers.expect(&[("200", 16)]);
        assert_eq!(app.counts("sneaker").await, [100, 100, 0]);
    }
    assert_eq!(app.events("order.cancelled").await.len(), 4 * ROUNDS as usize);
    app.finish().await;
}

#[tokio::test]
async fn a_restock_sees_the_sum_of_the_segments() {
    let app = TestApp::start().await;
    split_in_ten(&app, None).await;

    app.send(adjust("sneaker", json!({"delta": -150}))).await.expect(200);
    app.send(adjust("sneaker", json!({"stock": 3, "expected_stock": 50}))).await.expect(200);

    app.stampede(5, buy("sneaker")).await.expect(&[("201", 3), ("409 insufficient_stock", 2)]);
    app.finish().await;
}

#[tokio::test]
async fn the_split_can_change_while_buyers_come_and_holds_are_open() {
    let app = TestApp::pair().await;
    split_in_ten(&app, None).await;
    let mut holds = Vec::new();

    for segments in [3, 64, 1, 7] {
        let resplit = app.at(1).patch("/skus/sneaker", json!({"segments": segments}));
        let (sku, answers) = tokio::join!(resplit, app.stampede(50, hold("sneaker")));
        assert_eq!(sku.expect(200)["segments"], segments);
        holds.extend(answers.expect(&[("201", 50)]).ids());
    }

    assert_eq!(app.counts("sneaker").await, [0, 200, 0]);
    let actions = holds.iter().zip(["confirm", "confirm", "cancel", "cancel"].into_iter().cycle());
    app.race(actions.map(|(id, action)| act(id, action))).await.expect(&[("200", 200)]);
    let again = app.stampede(120, buy("sneaker")).await;
    again.expect(&[("201", 100), ("409 insufficient_stock", 20)]);
    app.finish().await;
}
