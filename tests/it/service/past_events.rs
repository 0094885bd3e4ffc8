//! An event says what was true then, whatever becomes of its order's lines.

use serde_json::{Value, json};

use super::rig::*;
use crate::support::*;

/// Replaces every order's lines twice, reads the feed each time, and puts them back.
pub async fn assert_feed_outlives_the_lines(app: &TestApp) -> Value {
    let feed = async || app.get("/events").await.expect(200)["events"].clone();
    let before = feed().await;
    sql(app, "CREATE TABLE lines AS SELECT id, skus, quantities FROM orders").await.unwrap();
    for replacement in [
        "skus = '{other}', quantities = '{7}'",
        "quantities = '{8}'",
        "(skus, quantities) = (SELECT skus, quantities FROM lines WHERE id = orders.id)",
    ] {
        sql(app, &format!("UPDATE orders SET {replacement}")).await.unwrap();
        assert_eq!(feed().await, before, "after {replacement}");
    }
    before
}

#[tokio::test]
async fn replacing_an_orders_lines_changes_none_of_its_events() {
    let app = TestApp::start().await;
    app.create_sku("a", 10).await;
    app.create_sku("b", 10).await;
    let items = json!([{"sku": "a", "quantity": 2}, {"sku": "b", "quantity": 1}]);
    let cart = || order(json!({"items": items}));
    app.order(cart()).await;
    let [paid, cancelled] = [
        app.order(cart().with("hold_seconds", 60)).await,
        app.order(cart().with("hold_seconds", 60)).await,
    ];
    for step in [
        act(&paid, "extend").with("hold_seconds", 600),
        act(&paid, "confirm"),
        act(&paid, "returns"),
        act(&cancelled, "cancel"),
    ] {
        app.send(step).await.expect(200);
    }

    let feed = assert_feed_outlives_the_lines(&app).await;

    let of_orders = feed.as_array().unwrap()[2..].iter().map(|event| &event["items"]);
    assert_eq!(Vec::from_iter(of_orders), [&items; 7]);
    app.finish().await;
}

#[tokio::test]
async fn an_event_after_the_replacement_has_the_new_lines() {
    let app = TestApp::start().await;
    app.create_sku("a", 10).await;
    let id = app.order(hold("a")).await;
    let two = "UPDATE orders SET quantities = '{2}'; UPDATE stock SET stock = 8, held = 2";
    sql(&app, two).await.unwrap();

    app.send(act(&id, "confirm")).await.expect(200);

    let events = app.get("/events?last=2").await["events"].clone();
    assert_eq!([0, 1].map(|n| events[n]["items"][0]["quantity"].clone()), [1, 2]);
    app.finish().await;
}
