//! A commit whose fate the instance cannot know, and a client that does not wait for it.

use std::time::Duration;

use serde_json::json;

use super::rig::*;
use crate::support::*;

#[tokio::test]
async fn a_commit_that_landed_unheard_is_found_by_its_id_and_by_its_key() {
    let (app, proxy) = proxied(|_, _| {}).await;
    app.create_sku("sneaker", 5).await;
    let _lost = proxy.drop_reply(COMMIT);

    let unknown = app.send(buy("sneaker").key("k")).await;

    assert_eq!(unknown.refused(503, "outcome_unknown").header("retry-after"), Some("1"));
    let id = unknown["order_id"].as_str().unwrap();
    app.get(&format!("/orders/{id}")).await.expect(200);
    assert_eq!(app.order(buy("sneaker").key("k")).await, id);
    assert_eq!(app.counts("sneaker").await, [4, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn a_commit_that_never_arrived_leaves_its_key_free() {
    let (app, proxy) = proxied(|_, _| {}).await;
    app.create_sku("sneaker", 1).await;
    let (gate, unknown) = stall(&proxy, &app, buy("sneaker").key("k")).await;

    gate.cut();

    let unknown = unknown.await.unwrap();
    let id = unknown.refused(503, "outcome_unknown")["order_id"].as_str().unwrap();
    app.get(&format!("/orders/{id}")).await.refused(404, "unknown_order");
    assert_ne!(app.order(buy("sneaker").key("k")).await, id);
    app.finish().await;
}

#[tokio::test]
async fn a_refusal_that_rested_on_a_lost_purchase_is_decided_again() {
    let (app, proxy) = proxied(|_, _| {}).await;
    app.create_sku("sneaker", 2).await;
    let (gate, first) = stall(&proxy, &app, buy("sneaker")).await;
    let rivals = [start(&app, buy("sneaker")), start(&app, buy("sneaker"))];
    until_queued(&app, 3).await;
    let mut theirs = proxy.hold_request(COMMIT);
    gate.release();
    first.await.unwrap().expect(201);

    theirs.reached().await;
    theirs.cut();

    let mut statuses = Vec::new();
    for rival in rivals {
        statuses.push(rival.await.unwrap().status);
    }
    statuses.sort_unstable();
    assert_eq!(statuses, [201, 503]);
    app.finish().await;
}

#[tokio::test]
async fn a_client_that_hangs_up_does_not_cut_its_order_short() {
    let (app, proxy) = proxied(|_, _| {}).await;
    app.create_sku("sneaker", 1).await;
    let (gate, waiting) = stall(&proxy, &app, buy("sneaker").key("k")).await;

    waiting.abort();
    assert!(waiting.await.is_err_and(|error| error.is_cancelled()));
    gate.release();

    let retry = app.send(buy("sneaker").key("k")).await;
    assert_eq!(retry.expect(201).header("idempotent-replayed"), Some("true"));
    app.finish().await;
}

#[tokio::test]
async fn a_retry_after_the_sale_ends_waits_for_the_order_that_came_in_time() {
    let (app, proxy) = proxied(|_, it| it.lock_lease = Duration::from_secs(600)).await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 1).await;
    // Closed as far as the second instance knows, so it will not ask for the lock by itself.
    app.at(1).patch("/sales/drop", json!({"paused": true})).await.expect(200);
    app.at(1).send(buy("sneaker")).await.refused(409, "sale_paused");
    app.patch("/sales/drop", json!({"paused": false})).await.expect(200);
    let (gate, first) = stall(&proxy, &app, buy("sneaker").key("k")).await;
    // As if the clock had reached the end: no version moves.
    sql(&app, "UPDATE sales SET ends_at = now()").await.unwrap();

    let retry = start(app.at(1), buy("sneaker").key("k"));
    until("it is answered or waits", async || {
        retry.is_finished() || app.at(1).get("/readyz").await["queued"] == 1
    })
    .await;
    // This is queued behind it, so by its answer the retry has been decided once.
    round_trip(app.at(1)).await;
    gate.release();

    assert_eq!(retry.await.unwrap().expect(201).id(), first.await.unwrap().id());
    app.finish().await;
}
