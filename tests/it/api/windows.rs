//! Windows and pauses stop new orders, and nothing else.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn each_closed_state_refuses_with_its_own_code_on_every_instance() {
    let app = TestApp::pair().await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 10).await;
    app.create_sku("laces", 10).await;
    let (past, future) = (json!(from_now(-3600)), json!(from_now(3600)));
    let never = json!(null);

    for (starts_at, ends_at, paused, state, code) in [
        (&future, &never, false, "upcoming", "sale_not_started"),
        (&past, &future, true, "paused", "sale_paused"),
        (&future, &never, true, "paused", "sale_paused"),
        (&never, &past, false, "ended", "sale_ended"),
        (&never, &past, true, "ended", "sale_ended"),
    ] {
        let rules = json!({"starts_at": starts_at, "ends_at": ends_at, "paused": paused});
        app.at(0).patch("/sales/drop", rules).await.expect(200);

        assert_eq!(app.at(1).get("/stock/sneaker?fresh=true").await["state"], state);
        app.at(1)
            .send(cart(&[("laces", 1), ("sneaker", 1)]))
            .await
            .refused(409, code)
            .names("drop");
    }

    app.patch("/sales/drop", json!({"ends_at": null, "paused": false})).await.expect(200);
    app.at(1).order(buy("sneaker")).await;
    assert_eq!(app.counts("laces").await, [10, 0, 0]);
    app.finish().await;
}

#[tokio::test]
async fn orders_already_placed_go_on_after_the_sale_is_paused_and_over() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 10).await;
    let [paid, dropped, late] = [
        app.order(hold("sneaker")).await,
        app.order(hold("sneaker")).await,
        app.order(hold("sneaker")).await,
    ];

    app.patch("/sales/drop", json!({"paused": true, "ends_at": from_now(-60)})).await.expect(200);

    app.lapse(&late).await;
    for step in [
        act(&paid, "extend").with("hold_seconds", 900),
        act(&paid, "confirm"),
        act(&paid, "returns"),
        act(&dropped, "cancel"),
        act(&late, "confirm").with("reacquire", true),
        adjust("sneaker", json!({"delta": 1})),
    ] {
        app.send(step).await.expect(200);
    }
    assert_eq!(app.counts("sneaker").await, [10, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn a_sale_opens_by_the_clock_though_its_page_is_cached() {
    let hour = std::time::Duration::from_secs(3600);
    let app = TestApp::builder().settings(move |_, s| s.cache_ttl = hour).start().await;
    app.open_sale(json!({"sale": "drop", "starts_at": from_now(2)}), &["sneaker"], 10).await;

    until("the page opens", async || {
        let page = app.get("/sales/drop/stock").await;
        let open = moment(&page["now"]) >= moment(&page["starts_at"]);
        assert_eq!(page["skus"][0]["state"], if open { "on_sale" } else { "upcoming" });
        app.get("/stock/sneaker").await["state"] == "on_sale" && open
    })
    .await;

    app.order(buy("sneaker")).await;
    app.finish().await;
}

#[tokio::test]
async fn a_sku_taken_out_of_its_sale_is_free_of_its_rules() {
    let app = TestApp::pair().await;
    let rules = json!({"sale": "drop", "paused": true, "per_buyer_limit": 1});
    app.open_sale(rules, &["sneaker"], 10).await;

    app.at(0).patch("/skus/sneaker", json!({"sale": null})).await.expect(200);

    app.at(1).order(buy("sneaker").with("quantity", 5)).await;
    app.finish().await;
}

#[tokio::test]
async fn a_window_cannot_end_before_it_starts() {
    let app = TestApp::start().await;
    let backwards = json!({"sale": "drop", "starts_at": from_now(60), "ends_at": from_now(30)});
    app.post("/sales", backwards).await.refused(422, "invalid_request").names("ends_at");

    app.create_sale(json!({"sale": "drop", "starts_at": from_now(60)})).await;
    let patched = app.patch("/sales/drop", json!({"ends_at": from_now(30)})).await;
    patched.refused(422, "invalid_request").names("ends_at");
    app.finish().await;
}
