//! Selling on from the dump of format 1.

use serde_json::json;

use super::dumps::{finish, upgraded};
use crate::support::*;

#[tokio::test]
async fn a_stored_limit_binds_until_its_buyer_is_erased() {
    let app = upgraded(1).await;
    let again = || buy("运动鞋 42").with("buyer", "ann");

    app.order(again()).await;
    app.send(again()).await.refused(409, "buyer_limit_reached");
    assert_eq!(app.counts("运动鞋 42").await, [17, 0, 3]);

    app.post("/buyers/ann/erase", json!({})).await.expect(200);
    assert!(!app.get("/events").await.text.contains("ann"));
    app.order(again()).await;
    finish(app).await;
}

#[tokio::test]
async fn a_stored_hold_can_be_amended_and_its_events_stay_as_they_were() {
    let app = upgraded(1).await;
    let hold = app.get("/orders?status=held").await["orders"][0].clone();
    let feed = app.get("/events").await;
    let stored = feed["events"].as_array().unwrap().len();
    let amend = act(hold["id"].as_str().unwrap(), "amend");

    app.send(amend.with("items", json!([{"sku": "007", "quantity": 4}]))).await.expect(200);

    assert_eq!(app.get(&format!("/events?limit={stored}")).await.body, feed.body);
    finish(app).await;
}
