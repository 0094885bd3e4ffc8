//! Selling on from the dump of format 2. `record.rs` tells how it came to be.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    dumps::{finish, recording, restore_with_open_holds, run, upgraded},
    record::{DELIVERY, MAILER_PLACE, join},
};
use crate::support::*;

fn list(value: &Value) -> Vec<Value> {
    value.as_array().unwrap().clone()
}

async fn by_reference(app: &TestApp, reference: &str) -> String {
    let page = app.get(&format!("/orders?reference={reference}")).await;
    page["orders"][0]["id"].as_str().unwrap().into()
}

/// Supplies one unit at a time, and gives the entries that get them.
async fn next_offers(app: &TestApp, sku: &str, count: usize) -> Vec<Value> {
    let offers = async || {
        let events = list(&app.get("/events?limit=1000").await["events"]).into_iter();
        let offers = events.filter(|event| event["type"] == "entry.offered" && event["sku"] == sku);
        Vec::from_iter(offers.map(|event| event["entry_id"].clone()))
    };
    let before = offers().await.len();
    for made in 1..=count {
        app.post(&format!("/skus/{sku}/adjustments"), json!({"delta": 1})).await.expect(200);
        until("the unit is offered", async || offers().await.len() == before + made).await;
    }
    offers().await.split_off(before)
}

/// Checks the draw against the commitment that was published before the upgrade.
async fn assert_drawn_as_promised(app: &TestApp, sale: &str, sku: &str) {
    let path = format!("/sales/{sale}/draw");
    until("it is drawn", async || app.get(&path).await["seed"].is_string()).await;
    let draw = app.get(&path).await;
    let seed = draw["seed"].as_str().unwrap();
    let value = draw["public_value"].as_str().unwrap();
    let reads = recording(2).reads;
    assert_eq!(reads[&path]["commitment"], format!("{:x}", Sha256::digest(seed)));

    let entries = list(&reads[&format!("/sales/{sale}/entries")]["entries"]);
    let mut ids = Vec::from_iter(entries.iter().map(|entry| entry["id"].clone()));
    ids.sort_by_key(|id| Sha256::digest(format!("{seed}:{value}:{}", id.as_str().unwrap())));
    assert_eq!(list(&draw["entries"]), ids);
    assert_eq!(next_offers(app, sku, ids.len()).await, ids);
}

#[tokio::test]
async fn a_stored_allocation_tells_what_its_release_put_on_sale() {
    let app = upgraded(2).await;

    // A family ticket took 4 of the sponsor's 5 places.
    let sponsor = app.get("/allocations/sponsor").await;
    assert_eq!(sponsor["released_items"], json!([{"sku": "floor", "quantity": 1}]));
    assert_eq!(app.get("/allocations/press").await["released_items"], Value::Null);
    finish(app).await;
}

#[tokio::test]
async fn stored_limits_bind() {
    let app = upgraded(2).await;

    // Ann bought 3 and returned 1. Bob's hold was amended to 3.
    app.order(buy("shoe").with("buyer", "ann")).await;
    app.send(buy("shoe").with("buyer", "ann")).await.refused(409, "buyer_limit_reached");
    app.send(buy("shoe").with("buyer", "bob")).await.refused(409, "buyer_limit_reached");
    // Cat's family ticket counts 4 of her 5, and the guest's tickets count for nothing.
    app.order(buy("early").with("buyer", "cat")).await;
    app.send(buy("early").with("buyer", "cat")).await.refused(409, "buyer_limit_reached");
    app.order(buy("family").with("buyer", "guest")).await;
    let large = buy("family").with("buyer", "new").with("quantity", 2);
    app.send(large).await.refused(409, "order_limit_exceeded");
    // The erased buyer had 3.
    app.order(buy("shoe").with("buyer", "gone").with("quantity", 3)).await;
    finish(app).await;
}

#[tokio::test]
async fn stored_orders_can_be_paid_cancelled_and_returned() {
    let app = upgraded(2).await;

    app.send(act(&by_reference(&app, "amended").await, "confirm")).await.expect(200);
    let late = async |reference| {
        app.send(act(&by_reference(&app, reference).await, "confirm").with("reacquire", true)).await
    };
    late("lapsed").await.expect(200);
    late("refunded").await.refused(409, "order_cancelled");

    let [places, _, _] = app.counts("floor").await;
    app.send(act(&by_reference(&app, "family").await, "returns")).await.expect(200);
    assert_eq!(app.counts("floor").await[0], places + 4);

    let guests = || buy("early").with("allocation", "press").with("quantity", 5);
    app.send(guests()).await.refused(409, "insufficient_stock");
    app.send(act(&by_reference(&app, "guest").await, "returns")).await.expect(200);
    app.order(guests()).await;

    // Of the 4 that come back, 3 are known to be missing.
    app.send(act(&by_reference(&app, "short").await, "cancel")).await.expect(200);
    assert_eq!(app.counts("vase").await, [1, 0, 0]);
    finish(app).await;
}

#[tokio::test]
async fn an_imported_delivery_is_not_added_again() {
    let app = upgraded(2).await;
    let before = app.counts("mug").await;

    let (path, file) = DELIVERY;
    app.send(post(path, Value::Null).raw(file).header("content-type", "text/csv"))
        .await
        .expect(200);

    assert_eq!(app.counts("mug").await, before);
    // No order has named it.
    app.delete("/skus/plate").await.expect(204);
    finish(app).await;
}

#[tokio::test]
async fn a_drawn_list_goes_on_in_its_order() {
    let app = upgraded(2).await;
    run(app.command(&["draw", "verify", "drawn", "--url", app.url()]).env("no_proxy", "*")).await;
    assert_eq!(app.get("/sales/drawn/draw").await["weights"], json!(vec![1; 7]));
    let reads = recording(2).reads;
    let entries = list(&reads["/sales/drawn/entries"]["entries"]);
    let mut waiting = Vec::from_iter(entries.iter().filter(|entry| entry["status"] == "waiting"));
    waiting.sort_by_key(|entry| {
        let standing = &reads[&format!("/entries/{}/status", entry["id"].as_str().unwrap())];
        standing["position"].as_i64().unwrap()
    });
    let mut expected = Vec::from_iter(waiting.iter().map(|entry| entry["id"].clone()));
    assert_eq!(expected.len(), 6);
    expected.push(app.send(join("drawn", "newcomer", "cap")).await.expect(201)["id"].clone());

    assert_eq!(next_offers(&app, "cap", expected.len()).await, expected);

    let offered = entries.iter().find(|entry| entry["status"] == "offered").unwrap();
    app.send(act(offered["order_id"].as_str().unwrap(), "confirm")).await.expect(200);
    let entry = app.get(&format!("/entries/{}", offered["id"].as_str().unwrap())).await;
    assert_eq!(entry["status"], "bought");
    finish(app).await;
}

#[tokio::test]
async fn raffles_that_were_not_drawn_keep_their_commitments() {
    let app = upgraded(2).await;

    app.patch("/sales/upcoming", json!({"starts_at": null})).await.expect(200);
    assert_drawn_as_promised(&app, "upcoming", "hoodie").await;

    app.post("/sales/awaiting/draw", json!({"public_value": "round 7"})).await.expect(200);
    assert_drawn_as_promised(&app, "awaiting", "print").await;
    finish(app).await;
}

#[tokio::test]
async fn webhooks_go_on_from_their_places() {
    let stopped = restore_with_open_holds(2).await;
    let mut mailer = Receiver::start().await;
    let retired = Receiver::start().await;
    let endpoints = vec![mailer.endpoint("mailer"), retired.endpoint("retired")];
    let app = TestApp::builder()
        .database_url(stopped.database_url())
        .settings(move |_, settings| settings.webhooks = endpoints.clone())
        .start()
        .await;

    let unsent =
        list(&app.get(&format!("/events?after={MAILER_PLACE}&limit=1000")).await["events"]);
    assert_eq!(mailer.take(unsent.len()).await, unsent);

    let endpoints = list(&app.get("/webhooks").await["webhooks"]);
    let disabled = endpoints.iter().find(|endpoint| endpoint["name"] == "retired").unwrap();
    assert_eq!(disabled["enabled"], false);
    assert!(retired.has_nothing());
    finish(app).await;
}
