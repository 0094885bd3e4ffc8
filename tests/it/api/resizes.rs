//! Setting what is left of an allocation.

use serde_json::{Value, json};

use super::steps::*;
use crate::support::*;

fn resize(items: &[(&str, i64)]) -> Request {
    patch("/allocations/press", json!({"items": lines(items)}))
}

async fn left_after(app: &TestApp, request: Request) -> Value {
    let answer = app.send(request).await;
    let items = answer.expect(200)["items"].as_array().unwrap().iter();
    items.map(|item| (item["sku"].as_str().unwrap(), item["remaining"].clone())).collect()
}

#[tokio::test]
async fn it_takes_from_the_stock_or_gives_back_and_a_key_does_that_once() {
    let app = TestApp::start().await;
    for sku in ["hat", "cap", "sock", "bag"] {
        app.create_sku(sku, 10).await;
    }
    app.send(allocate("press", &[("hat", 3), ("cap", 3)])).await.expect(201);
    let guest = |sku| buy(sku).with("allocation", "press");
    let id = app.order(guest("hat")).await;
    app.order(guest("bag")).await;

    let grow = resize(&[("hat", 5), ("sock", 1)]).key("k");
    assert_eq!(left_after(&app, grow.clone()).await, json!({"hat": 5, "cap": 3, "sock": 1}));
    assert_eq!(app.counts("hat").await, [4, 5, 1]);
    let changed = &app.events("allocation.changed").await[0];
    assert_eq!(changed["items"], lines(&[("hat", 5), ("sock", 1)]));
    assert_eq!(changed["previous_items"], lines(&[("hat", 2), ("sock", 0)]));
    app.order(guest("hat")).await;
    assert_eq!(left_after(&app, grow).await["hat"], 4);

    let feed = app.feed().await;
    for (request, status, code) in [
        (resize(&[("hat", 1)]).key("k"), 422, "idempotency_key_reused"),
        (resize(&[("cap", 0), ("hat", 9)]), 409, "insufficient_stock"),
        (resize(&[("bag", 1)]), 409, "in_use"),
        (resize(&[("none", 1)]), 404, "unknown_sku"),
        (resize(&[("hat", -1)]), 422, "invalid_request"),
        (resize(&[("hat", 1), ("hat", 2)]), 422, "invalid_request"),
        (resize(&[]), 422, "invalid_request"),
        (patch("/allocations/press", json!({"items": [{"sku": "hat"}]})), 422, "invalid_request"),
        (patch("/allocations/none", json!({})), 404, "unknown_allocation"),
    ] {
        app.send(request).await.refused(status, code);
    }
    app.send(resize(&[("hat", 4)])).await.expect(200);
    assert_eq!(app.feed().await, feed);

    assert_eq!(left_after(&app, resize(&[("hat", 0)])).await["hat"], 0);
    assert_eq!(app.cached_stock("hat").await, 8);
    app.send(guest("hat")).await.refused(409, "insufficient_stock");
    app.send(act(&id, "returns")).await.expect(200);
    assert_eq!(app.counts("hat").await, [8, 1, 1]);
    app.audit().await;

    app.post("/allocations/press/release", json!({})).await.expect(200);
    app.send(resize(&[("hat", 1)])).await.refused(409, "allocation_released");
    app.finish().await;
}

#[tokio::test]
async fn parts_follow_their_bundle_unless_they_are_named() {
    let app = TestApp::start().await;
    app.open_gig(20, 10).await;
    app.send(allocate("press", &[("early", 2)])).await.expect(201);

    assert_eq!(left_after(&app, resize(&[("early", 5)])).await, json!({"early": 5, "floor": 5}));
    let both = resize(&[("early", 6), ("floor", 8)]);
    assert_eq!(left_after(&app, both).await, json!({"early": 6, "floor": 8}));
    app.order(buy("family").with("allocation", "press")).await;
    assert_eq!(left_after(&app, resize(&[("early", 0)])).await, json!({"early": 0, "floor": 0}));
    assert_eq!(app.counts("floor").await, [16, 0, 4]);
    app.audit().await;

    // It has no cap of its own.
    assert_eq!(left_after(&app, resize(&[("standard", 3)])).await["floor"], 3);
    assert_eq!(left_after(&app, resize(&[("standard", 3)])).await["floor"], 3);
    app.finish().await;
}
