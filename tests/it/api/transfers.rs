//! Passing a confirmed order to another buyer, and what the feed and an erasure make of that.

use serde_json::{Value, json};

use super::{
    erasure::{dump, erase},
    steps::*,
};
use crate::{service::rig::sql, support::*};

async fn buyers_in_history(app: &TestApp, id: &str) -> Value {
    let history = app.get(&format!("/orders/{id}/events")).await;
    let mut events = app.feed().await;
    events.retain(|event| {
        event["order_id"] == id && event["type"].as_str().unwrap().starts_with("order.")
    });
    let fields = ["type", "buyer", "previous_buyer"];
    let buyers = table(&events, &fields);
    assert_eq!(table(history["events"].as_array().unwrap(), &fields), buyers);
    buyers
}

#[tokio::test]
async fn the_limit_moves_with_the_order_and_each_event_names_the_buyer_of_its_time() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 2}), &["seat", "box"], 9).await;
    let two = |buyer| buy("seat").with("buyer", buyer).with("quantity", 2);
    let purchase = two("ann").with("hold_seconds", 600).key("first");
    let id = app.order(purchase.clone()).await;
    app.send(act(&id, "confirm")).await.expect(200);
    app.order(buy("seat").with("buyer", "cat")).await;

    app.send(transfer(&id, "cat")).await.refused(409, "buyer_limit_reached");
    assert_eq!(app.send(transfer(&id, "bob")).await.expect(200)["buyer"], "bob");

    app.send(two("bob")).await.refused(409, "buyer_limit_reached");
    app.order(two("ann")).await;
    let replay = app.send(purchase).await;
    assert_eq!((replay.id(), replay.header("idempotent-replayed")), (id.clone(), Some("true")));
    assert_eq!(column(&app.get("/orders?buyer=bob").await["orders"], "id"), [&*id]);

    app.send(act(&id, "returns").with("items", lines(&[("seat", 1)]))).await.expect(200);
    app.send(exchange(&id, &[("box", 1)]).with("buyer", "cat")).await.expect(200);
    app.send(exchange(&id, &[("seat", 1)])).await.expect(200);
    assert_eq!(
        buyers_in_history(&app, &id).await,
        json!([
            ["order.held", "ann", null],
            ["order.confirmed", "ann", null],
            ["order.exchanged", "bob", "ann"],
            ["order.returned", "bob", null],
            ["order.exchanged", "cat", "bob"],
            ["order.exchanged", "cat", "cat"],
        ])
    );
    let transferred = table(&app.events("order.exchanged").await, &["transferred"]);
    assert_eq!(transferred, json!([[true], [true], [false]]));

    app.create_sku("sock", 1).await;
    let nobodys = app.order(buy("sock")).await;
    app.send(exchange(&nobodys, &[("seat", 1)])).await.refused(422, "buyer_required");
    app.send(transfer(&nobodys, "dan")).await.expect(200);
    assert_eq!(
        buyers_in_history(&app, &nobodys).await,
        json!([["order.confirmed", null, null], ["order.exchanged", "dan", null]])
    );

    sql(&app, "UPDATE orders SET past_buyers = array_fill('x'::text, '{999}') WHERE buyer = 'dan'")
        .await
        .unwrap();
    app.send(transfer(&nobodys, "eve")).await.expect(200);
    app.send(transfer(&nobodys, "dan")).await.refused(422, "invalid_request").names("1000");
    app.finish().await;
}

#[tokio::test]
async fn erasing_either_buyer_leaves_the_other_whole() {
    let app = TestApp::start().await;
    let rules = json!({"sale": "drop", "per_buyer_limit": 1, "waitlist": {"offer_seconds": 600}});
    app.open_sale(rules, &["seat"], 9).await;
    let passed_on = async |giver: &str, taker: &str| {
        let entry = json!({"buyer": giver, "sku": "seat", "reference": format!("cart of {giver}")});
        let entry = format!("/entries/{}", app.post("/sales/drop/entries", entry).await.id());
        app.until_shown(&entry, "/status", json!("offered")).await;
        let id = app.get(&entry).await["order_id"].as_str().unwrap().to_owned();
        app.send(act(&id, "confirm")).await.expect(200);
        app.send(transfer(&id, taker)).await.expect(200);
        (id, entry)
    };
    let names = async |path: &str| app.get(path).await.fields(&["buyer", "reference"]);
    let last_event = async |id: &str| {
        buyers_in_history(&app, id).await.as_array().unwrap().last().unwrap().clone()
    };

    let (id, entry) = passed_on("zoë", "bob").await;
    assert_eq!(app.send(erase("zoë")).await.expect(200)["orders"], 1);
    assert_eq!(names(&format!("/orders/{id}")).await, json!(["bob", null]));
    assert_eq!(names(&entry).await, json!([null, null]));
    assert_eq!(last_event(&id).await, json!(["order.exchanged", "bob", null]));
    app.send(buy("seat").with("buyer", "bob")).await.refused(409, "buyer_limit_reached");
    app.audit().await;

    let (id, entry) = passed_on("ann", "noël").await;
    app.send(erase("noël")).await.expect(200);
    assert_eq!(names(&format!("/orders/{id}")).await, json!([null, "cart of ann"]));
    assert_eq!(names(&entry).await, json!(["ann", "cart of ann"]));
    assert_eq!(last_event(&id).await, json!(["order.exchanged", null, "ann"]));
    app.audit().await;

    // There and back again.
    let (id, _) = passed_on("chloë", "cat").await;
    app.send(transfer(&id, "chloë")).await.expect(200);
    app.send(erase("chloë")).await.expect(200);
    assert_eq!(last_event(&id).await, json!(["order.exchanged", null, "cat"]));

    assert!(!dump(&app).await.contains('ë'));
    assert!(!json!(app.feed().await).to_string().contains('ë'));
    app.finish().await;
}
