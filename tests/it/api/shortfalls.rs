//! A count that comes in lower than what is held and sold.

use serde_json::{Value, json};

use super::steps::*;
use crate::support::*;

fn write_off(sku: &str, units: i64) -> Request {
    adjust(sku, json!({"delta": -units, "defer": true}))
}

/// Stock, supplied and shortfall.
async fn supply(app: &TestApp, sku: &str) -> Value {
    app.get(&format!("/skus/{sku}")).await.fields(&["stock", "supplied", "shortfall"])
}

#[tokio::test]
async fn units_that_come_back_in_any_way_settle_it_before_they_are_on_sale() {
    for segments in [1, 4] {
        let app = TestApp::start().await;
        app.create_sku_with(json!({"sku": "sneaker", "stock": 8, "segments": segments})).await;
        app.send(allocate("press", &[("sneaker", 1)])).await.expect(201);
        let (cancelled, lapsed) =
            (app.order(hold("sneaker")).await, app.order(hold("sneaker")).await);
        let shrunk = app.order(hold("sneaker").with("quantity", 2)).await;
        let returned = app.order(buy("sneaker").with("quantity", 2)).await;
        app.send(write_off("sneaker", 6)).await.expect(200);
        assert_eq!(supply(&app, "sneaker").await, json!([0, 7, 5]));

        app.lapse(&lapsed).await;
        let release = post("/allocations/press/release", json!({}));
        for (owed, back) in
            [(3, act(&cancelled, "cancel")), (2, amend(&shrunk, &[("sneaker", 1)])), (1, release)]
        {
            app.send(back).await.expect(200);
            assert_eq!(supply(&app, "sneaker").await, json!([0, 2 + owed, owed]));
            app.send(buy("sneaker")).await.refused(409, "insufficient_stock");
        }
        app.send(act(&returned, "returns")).await.expect(200);

        assert_eq!(supply(&app, "sneaker").await, json!([1, 2, 0]));
        let events = app.events("stock.adjusted").await;
        assert_eq!(Vec::from_iter(events.iter().map(|it| &it["shortfall"])), [5, 4, 3, 2, 1, 0]);
        assert!(events.iter().all(|event| event["delta"] == -1), "{events:?}");
        app.finish().await;
    }
}

#[tokio::test]
async fn a_restock_settles_it_first_and_a_total_counts_it() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 5).await;
    app.order(buy("sneaker").with("quantity", 5)).await;
    app.send(write_off("sneaker", 6)).await.refused(409, "insufficient_stock");

    for (change, expected) in [
        (json!({"supplied": 2, "defer": true}), [0, 5, 3]),
        (json!({"supplied": 2}), [0, 5, 3]),
        (json!({"delta": 1}), [0, 5, 2]),
        (json!({"supplied": 4}), [0, 5, 1]),
        (json!({"delta": 3}), [2, 7, 0]),
    ] {
        let sku = app.send(adjust("sneaker", change)).await;
        assert_eq!(sku.expect(200).fields(&["stock", "supplied", "shortfall"]), json!(expected));
        app.audit().await;
    }
    app.finish().await;
}

#[tokio::test]
async fn a_hold_that_has_just_lapsed_gives_its_unit_to_no_buyer_and_is_not_reacquired() {
    let app = TestApp::start().await;
    app.open_gig(1, 1).await;
    let id = app.order(hold("standard")).await;
    app.send(write_off("floor", 1)).await.expect(200);
    app.run_out(&id).await;

    app.send(buy("standard")).await.refused(409, "insufficient_stock");
    app.send(act(&id, "confirm").with("reacquire", true)).await.refused(409, "insufficient_stock");

    assert_eq!(supply(&app, "floor").await, json!([0, 0, 0]));
    app.finish().await;
}

#[tokio::test]
async fn a_waiting_entry_gets_only_what_is_left_after_it() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "waitlist": {"offer_seconds": 600}}), &["sneaker"], 2)
        .await;
    let id = app.order(hold("sneaker").with("quantity", 2)).await;
    app.send(write_off("sneaker", 1)).await.expect(200);
    let join = |buyer| app.post("/sales/drop/entries", json!({"buyer": buyer, "sku": "sneaker"}));
    let entries = [join("ann").await.id(), join("bob").await.id()];
    let status = async |place: usize| {
        app.get(&format!("/entries/{}", entries[place])).await["status"].clone()
    };

    app.send(act(&id, "cancel")).await.expect(200);

    until("the first has an offer", async || status(0).await == "offered").await;
    assert_eq!(app.counts("sneaker").await, [0, 1, 0]);
    assert_eq!(status(1).await, "waiting");
    app.finish().await;
}

#[tokio::test]
async fn no_allocation_sells_a_unit_that_is_known_to_be_missing() {
    for segments in [1, 4] {
        let app = TestApp::pair().await;
        app.create_sku_with(json!({"sku": "seat", "stock": 10, "segments": segments})).await;
        for name in ["press", "crew"] {
            app.send(allocate(name, &[("seat", 5)])).await.expect(201);
        }
        app.send(write_off("seat", 3)).await.expect(200);
        let guests = ["press", "crew"].repeat(5).into_iter();

        let answers = app.race(guests.map(|name| buy("seat").with("allocation", name))).await;

        answers.expect(&[("201", 7), ("409 insufficient_stock", 3)]);
        app.send(adjust("seat", json!({"delta": 3}))).await.expect(200);
        let guests = ["press", "crew"].repeat(5).into_iter();
        let answers = app.race(guests.map(|name| buy("seat").with("allocation", name))).await;
        answers.expect(&[("201", 3), ("409 insufficient_stock", 7)]);
        app.finish().await;
    }
}
