//! Units that are set aside for a named party.

use serde_json::{Value, json};

use super::steps::*;
use crate::support::*;

fn guest(request: Request) -> Request {
    request.with("allocation", "press")
}

/// Each item's SKU, quantity and remainder.
async fn left(app: &TestApp) -> Value {
    let press = app.get("/allocations/press").await;
    let items = press.expect(200)["items"].as_array().unwrap().iter();
    items.map(|item| json!([item["sku"], item["quantity"], item["remaining"]])).collect()
}

#[tokio::test]
async fn they_leave_the_stock_and_count_as_held_but_do_not_make_it_all_held() {
    let app = TestApp::start().await;
    app.create_sku("seat", 3).await;

    let made = app.send(allocate("press", &[("seat", 3)])).await;

    assert_eq!(made.expect(201).header("location"), Some("/allocations/press"));
    assert_eq!(app.get("/allocations/press").await.body, made.body);
    let seat = app.get("/skus/seat").await;
    assert_eq!(seat.fields(&["stock", "held", "allocated", "state"]), json!([0, 3, 3, "sold_out"]));
    app.send(buy("seat")).await.refused(409, "insufficient_stock");
    app.finish().await;
}

#[tokio::test]
async fn one_that_makes_no_sense_is_named_and_changes_nothing() {
    let app = TestApp::start().await;
    app.open_gig(10, 2).await;
    app.send(allocate("crew", &[("floor", 1)])).await.expect(201);

    for (request, status, code, cause) in [
        (
            allocate("press", &[("early", 1), ("floor", 9)]),
            409,
            "insufficient_stock",
            "`floor` has 9",
        ),
        (allocate("press", &[("early", 3)]), 409, "insufficient_stock", "`early` has 2"),
        (allocate("press", &[("floor", 1), ("stage", 1)]), 404, "unknown_sku", "`stage`"),
        (allocate("press", &[("floor", 0)]), 422, "invalid_request", "items[0].quantity"),
        (allocate("crew", &[("floor", 1)]), 409, "allocation_exists", "`crew`"),
        (guest(buy("floor")), 404, "unknown_allocation", "`press`"),
        (post("/allocations/press/release", json!({})), 404, "unknown_allocation", "`press`"),
        (get("/allocations/press"), 404, "unknown_allocation", "`press`"),
    ] {
        app.send(request).await.refused(status, code).names(cause);
    }
    assert_eq!(app.counts("floor").await, [9, 1, 0]);
    app.finish().await;
}

#[tokio::test]
async fn what_it_lists_comes_out_of_it_past_any_window_or_limit() {
    let app = TestApp::start().await;
    app.open_gig(20, 2).await;
    let rules = json!({"paused": true, "per_buyer_limit": 1, "per_order_limit": 1});
    app.patch("/sales/gig", rules).await.expect(200);
    app.send(allocate("press", &[("floor", 7)])).await.expect(201);

    let order = app.send(guest(cart(&[("family", 1), ("early", 2)])).with("buyer", "ann")).await;

    assert_eq!(order.expect(201)["allocation"], "press");
    assert_eq!(left(&app).await, json!([["floor", 7, 1]]));
    assert_eq!(app.counts("floor").await, [13, 1, 6]);
    // The early tickets' own cap is not listed, so it is the public one.
    app.send(guest(buy("early"))).await.refused(409, "insufficient_stock").names("`early` has 0");
    let short = app.send(guest(buy("standard").with("quantity", 2))).await;
    short.refused(409, "insufficient_stock").names("allocation `press`");
    assert_eq!(short.fields(&["sku", "stock", "allocation"]), json!(["standard", 1, "press"]));
    app.patch("/sales/gig", json!({"paused": false})).await.expect(200);
    app.order(buy("standard").with("buyer", "ann")).await;
    app.finish().await;
}

#[tokio::test]
async fn a_line_that_it_does_not_cover_meets_the_rules_of_its_own_sale() {
    let app = TestApp::start().await;
    app.open_gig(20, 2).await;
    let raffle = json!({
        "sale": "drop", "per_buyer_limit": 1, "starts_at": from_now(3000),
        "waitlist": {"offer_seconds": 600, "max_offers": 1},
    });
    app.open_sale(raffle, &["shoe"], 50).await;
    let uses = lines(&[("floor", 1), ("shoe", 1)]);
    app.create_sku_with(json!({"sku": "package", "uses": uses, "sale": "drop"})).await;
    app.send(allocate("press", &[("floor", 5)])).await.expect(201);
    let held = app.order(guest(hold("standard")).with("buyer", "ann")).await;
    let ways = |quantity| {
        let ann = |request: Request| guest(request).with("buyer", "ann");
        [
            ann(cart(&[("shoe", quantity)])),
            ann(cart(&[("package", quantity)])),
            ann(cart(&[("standard", 1), ("shoe", quantity)])),
            amend(&held, &[("standard", 1), ("shoe", quantity)]),
        ]
    };
    let all_are = async |quantity, code| {
        for way in ways(quantity) {
            app.send(way).await.refused(409, code);
        }
    };

    all_are(1, "sale_not_started").await;
    app.patch("/sales/drop", json!({"starts_at": null})).await.expect(200);
    all_are(2, "buyer_limit_reached").await;
    app.send(guest(buy("shoe"))).await.refused(422, "buyer_required");
    app.order(guest(buy("shoe")).with("buyer", "bob")).await;
    app.send(buy("shoe").with("buyer", "bob")).await.refused(409, "buyer_limit_reached");
    for buyer in ["cy", "di"] {
        app.post("/sales/drop/entries", json!({"buyer": buyer, "sku": "shoe"})).await.expect(201);
    }
    all_are(1, "waitlist_first").await;

    assert_eq!(left(&app).await, json!([["floor", 5, 4]]));
    app.finish().await;
}

#[tokio::test]
async fn units_that_come_back_go_to_it_until_it_is_released() {
    let app = TestApp::start().await;
    app.open_gig(20, 2).await;
    app.send(allocate("press", &[("family", 3)])).await.expect(201);
    let (cancelled, lapsed) =
        (app.order(guest(hold("family"))).await, app.order(guest(hold("family"))).await);
    let damaged = app.order(guest(buy("family"))).await;
    assert_eq!(left(&app).await, json!([["family", 3, 0], ["floor", 12, 0]]));

    app.run_out(&lapsed).await;
    let kept = app.order(guest(hold("family"))).await;
    app.send(act(&cancelled, "cancel")).await.expect(200);
    app.send(act(&damaged, "returns").with("restock", false)).await.expect(200);
    app.send(amend(&kept, &[("standard", 3)])).await.expect(200);
    assert_eq!(left(&app).await, json!([["family", 2, 2], ["floor", 8, 5]]));
    assert_eq!(app.events("stock.adjusted").await[0]["allocation"], "press");
    assert_eq!(app.counts("floor").await, [8, 8, 0]);
    app.audit().await;

    for _ in 0..2 {
        assert!(
            app.post("/allocations/press/release", json!({})).await.expect(200)["released_at"]
                .is_string()
        );
    }
    assert_eq!(app.counts("floor").await, [13, 3, 0]);
    app.send(guest(buy("standard"))).await.refused(409, "insufficient_stock").names("released");
    app.send(act(&kept, "cancel")).await.expect(200);
    assert_eq!(app.counts("floor").await, [16, 0, 0]);
    let released = app.events("allocation.released").await;
    assert_eq!(
        Vec::from_iter(released.iter().map(|it| &it["items"])),
        [&lines(&[("family", 2), ("floor", 5)])]
    );
    assert_eq!(app.events("order.held").await[0]["allocation"], "press");
    app.finish().await;
}

#[tokio::test]
async fn they_are_listed_in_pages_whatever_their_names() {
    let app = TestApp::start().await;
    app.create_sku("seat", 9).await;
    let names = ["=SUM(A1)", "a/b c", "Ünï"];
    for name in names {
        let made = app.send(allocate(name, &[("seat", 1)])).await;
        app.get(made.expect(201).header("location").unwrap()).await.expect(200);
    }
    app.order(buy("seat").with("allocation", names[0])).await;

    let pages = app.pages("/allocations?limit=2").await;

    let listed =
        Vec::from_iter(pages.iter().map(|page| column(&page["allocations"], "allocation")));
    assert_eq!(listed, [&names[..2], &names[2..]]);
    assert!(app.get("/orders?format=csv").await.text.ends_with(",'=SUM(A1),false\r\n"));
    app.finish().await;
}
