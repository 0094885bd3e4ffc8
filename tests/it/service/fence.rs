//! A holder that lost its lock writes nothing.

use flashstock::internals::LockKey;
use serde_json::json;

use super::rig::*;
use crate::support::*;

#[tokio::test]
async fn a_stale_holder_does_not_sell_the_last_unit_again() {
    let (app, proxy) = two_holders().await;
    app.create_sku("sneaker", 1).await;
    let (gate, stale) = stall(&proxy, &app, buy("sneaker")).await;

    app.at(1).order(buy("sneaker")).await;
    gate.release();

    stale.await.unwrap().refused(409, "insufficient_stock");
    assert_eq!(count(&app, "SELECT count(*) FROM orders").await, 1);
    app.finish().await;
}

#[tokio::test]
async fn a_stale_holder_does_not_take_a_buyer_past_the_limit_with_another_size() {
    let (app, proxy) = two_holders().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 1}), &["small", "large"], 5).await;
    let (gate, stale) = stall(&proxy, &app, buy("small").with("buyer", "ann")).await;

    app.at(1).order(buy("large").with("buyer", "ann")).await;
    gate.release();

    stale.await.unwrap().refused(409, "buyer_limit_reached");
    app.finish().await;
}

#[tokio::test]
async fn a_stale_guest_does_not_take_a_unit_that_a_release_has_put_on_sale() {
    let (app, proxy) = two_holders().await;
    app.create_sku("seat", 3).await;
    let press = json!({"allocation": "press", "items": [{"sku": "seat", "quantity": 3}]});
    app.post("/allocations", press).await.expect(201);
    let (gate, stale) = stall(&proxy, &app, buy("seat").with("allocation", "press")).await;

    app.at(1).post("/allocations/press/release", json!({})).await.expect(200);
    gate.release();

    stale.await.unwrap().refused(409, "insufficient_stock");
    assert_eq!(app.counts("seat").await, [3, 0, 0]);
    app.finish().await;
}

#[tokio::test]
async fn no_order_commits_after_a_pause_has_been_answered() {
    let (app, proxy) = two_holders().await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 5).await;
    let (gate, stale) = stall(&proxy, &app, buy("sneaker")).await;

    app.at(1).patch("/sales/drop", json!({"paused": true})).await.expect(200);
    gate.release();

    stale.await.unwrap().refused(409, "sale_paused");
    app.finish().await;
}

#[tokio::test]
async fn no_amendment_adds_a_sku_after_its_archiving_though_it_moves_none_of_its_units() {
    let (app, proxy) = two_holders().await;
    app.create_sku("seat", 5).await;
    app.create_sku_with(json!({"sku": "ticket", "uses": [{"sku": "seat", "quantity": 1}]})).await;
    let id = app.order(hold("ticket")).await;
    let swap = act(&id, "amend").with("items", json!([{"sku": "seat"}]));
    let (gate, stale) = stall(&proxy, &app, swap).await;

    app.at(1).patch("/skus/seat", json!({"archived": true})).await.expect(200);
    gate.release();

    stale.await.unwrap().refused(404, "unknown_sku");
    app.finish().await;
}

#[tokio::test]
async fn a_stale_confirm_does_not_undo_a_cancel() {
    let (app, proxy) = two_holders().await;
    app.create_sku("sneaker", 1).await;
    let id = app.order(buy("sneaker").with("hold_seconds", 600)).await;
    let (gate, stale) = stall(&proxy, &app, act(&id, "confirm")).await;

    app.at(1).send(act(&id, "cancel")).await.expect(200);
    gate.release();

    stale.await.unwrap().refused(409, "order_cancelled");
    app.finish().await;
}

#[tokio::test]
async fn one_key_raced_on_two_skus_makes_one_order() {
    let (app, proxy) = two_holders().await;
    app.create_sku("a", 1).await;
    app.create_sku("b", 1).await;
    let (gate, late) = stall(&proxy, &app, buy("a").key("k")).await;

    app.at(1).order(buy("b").key("k")).await;
    gate.release();

    late.await.unwrap().refused(422, "idempotency_key_reused");
    assert_eq!(app.counts("a").await, [1, 0, 0]);
    app.finish().await;
}

#[tokio::test]
async fn a_load_older_than_the_lease_is_decided_again_though_no_version_moved() {
    let (app, proxy) = proxied(|_, _| {}).await;
    app.create_sku("sneaker", 1).await;
    let (gate, slow) = stall(&proxy, &app, buy("sneaker")).await;
    sql(&app, "CREATE TABLE stalled AS SELECT now() AS since").await.unwrap();

    let lease_over = "SELECT count(*) FROM stalled WHERE now() > since + interval '2 s'";
    until("the lease is over", async || count(&app, lease_over).await == 1).await;
    gate.release();

    slow.await.unwrap().expect(201);
    assert_eq!(
        count(&app, "SELECT count(*) FROM orders, stalled WHERE created_at > since").await,
        1
    );
    app.finish().await;
}

#[tokio::test]
async fn the_check_refuses_negative_stock_from_anyone() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1).await;

    let error = sql(&app, "UPDATE stock SET stock = stock - 2").await.unwrap_err();

    assert_eq!(error.as_database_error().unwrap().constraint(), Some("stock_not_negative"));
    app.finish().await;
}

#[tokio::test]
async fn a_command_that_postgres_rejects_fails_alone() {
    let (app, proxy) = proxied(|_, _| {}).await;
    app.create_sku("sneaker", 100).await;
    sql(&app, "ALTER TABLE orders ADD CHECK (buyer <> 'poison')").await.unwrap();
    let (gate, first) = stall(&proxy, &app, buy("sneaker")).await;
    let buyers = (0..21).map(|n| if n == 10 { "poison".into() } else { format!("buyer {n}") });
    let batch =
        Vec::from_iter(buyers.map(|buyer| start(&app, buy("sneaker").with("buyer", buyer))));
    until_queued(&app, 22).await;

    gate.release();

    first.await.unwrap().expect(201);
    for (n, answer) in batch.into_iter().enumerate() {
        answer.await.unwrap().expect(if n == 10 { 500 } else { 201 });
    }
    assert_eq!(app.counts("sneaker").await, [79, 0, 21]);
    app.finish().await;
}

#[tokio::test]
async fn a_confirm_that_the_sweeper_overtakes_is_told_that_the_hold_expired() {
    let (app, proxy) = two_holders().await;
    app.create_sku("sneaker", 1).await;
    let id = app.order(buy("sneaker").with("hold_seconds", 600)).await;
    let (gate, stale) = stall(&proxy, &app, act(&id, "confirm")).await;

    sql(&app, "UPDATE orders SET expires_at = now()").await.unwrap();
    until("the hold is swept", async || app.at(1).counts("sneaker").await == [1, 0, 0]).await;
    gate.release();

    stale.await.unwrap().refused(409, "hold_expired");
    app.finish().await;
}

#[tokio::test]
async fn two_holders_of_different_segments_do_not_both_change_one_order() {
    let (app, proxy) = two_holders().await;
    app.create_sku_with(json!({"sku": "sneaker", "stock": 10, "segments": 2})).await;
    let id = app.order(hold("sneaker")).await;
    app.order(hold("sneaker")).await;
    // Either segment can settle the hold, and each instance can lock only one of them.
    sql(&app, "UPDATE stock SET stock = 4, held = 1").await.unwrap();
    for index in [0, 1] {
        let segment = LockKey::Stock("sneaker".parse().unwrap(), index);
        take_lock(&app, &format!("holder-{index}"), segment).await;
    }
    let (gate, stale) = stall(&proxy, &app, act(&id, "confirm")).await;

    app.at(1).send(act(&id, "cancel")).await.expect(200);
    gate.release();

    stale.await.unwrap().refused(409, "order_cancelled");
    assert_eq!(app.counts("sneaker").await, [9, 1, 0]);
    app.finish().await;
}

#[tokio::test]
async fn returns_of_different_lines_of_one_order_both_count() {
    let (app, proxy) = two_holders().await;
    app.create_sku("a", 1).await;
    app.create_sku("b", 1).await;
    let id = app.order(order(json!({"items": [{"sku": "a"}, {"sku": "b"}]}))).await;
    let give_back = |sku| act(&id, "returns").with("items", json!([{"sku": sku}]));
    let (gate, stale) = stall(&proxy, &app, give_back("a")).await;

    app.at(1).send(give_back("b")).await.expect(200);
    gate.release();

    let items = stale.await.unwrap().expect(200)["items"].clone();
    assert_eq!([&items[0]["returned"], &items[1]["returned"]], [1, 1]);
    app.finish().await;
}

#[tokio::test]
async fn a_purchase_in_the_batch_that_sets_a_limit_counts_what_was_sold_meanwhile() {
    let (app, proxy) = two_holders().await;
    app.open_sale(json!({"sale": "drop"}), &["small", "large"], 5).await;
    app.create_sku("sock", 1).await;
    // The two gather behind a commit, and so share the next batch.
    let (ahead, _sock) = stall(&proxy, &app, buy("sock")).await;
    let limit = Request::new(reqwest::Method::PATCH, "/sales/drop").with("per_buyer_limit", 1);
    let limit = start(&app, limit);
    until_queued(&app, 2).await;
    round_trip(&app).await;
    let small = start(&app, buy("small").with("buyer", "ann"));
    until_queued(&app, 3).await;
    let mut theirs = proxy.hold_request(COMMIT);
    ahead.release();
    theirs.reached().await;

    app.at(1).order(buy("large").with("buyer", "ann")).await;
    theirs.release();

    limit.await.unwrap().expect(200);
    small.await.unwrap().refused(409, "buyer_limit_reached");
    app.finish().await;
}

#[tokio::test]
async fn a_unit_that_is_on_its_way_back_settles_a_shortfall_made_meanwhile() {
    let (app, proxy) = two_holders().await;
    app.create_sku_with(json!({"sku": "sneaker", "stock": 4, "segments": 4})).await;
    let id = app.order(hold("sneaker")).await;
    let (gate, stale) = stall(&proxy, &app, act(&id, "cancel")).await;

    let none_left = json!({"supplied": 0, "defer": true});
    assert_eq!(app.at(1).post("/skus/sneaker/adjustments", none_left).await["shortfall"], 1);
    gate.release();

    stale.await.unwrap().expect(200);
    assert_eq!(app.counts("sneaker").await, [0, 0, 0]);
    app.finish().await;
}
