//! A holder that lost its lock writes nothing.

use std::time::Duration;

use flashstock::internals::{Settings, local::Proxy};
use serde_json::json;

use super::rig::*;
use crate::support::*;

/// The instances lock in different places, which is how a lost lock looks to both of them.
/// The lease is long, so only the versions can save them.
async fn two_holders() -> (TestApp, Proxy) {
    proxied(|index, settings: &mut Settings| {
        settings.redis_prefix = format!("holder-{index}");
        settings.lock_lease = Duration::from_secs(600);
    })
    .await
}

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
