//! Buying before a sale opens.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn members_buy_early_from_one_stock_and_under_one_limit() {
    let app = TestApp::start().await;
    let (soon, later) = (from_now(3000), from_now(6000));
    let rules =
        json!({"sale": "gig", "per_buyer_limit": 2, "presale_starts_at": soon, "starts_at": later});
    app.open_sale(rules, &["seat", "box"], 3).await;
    let member = hold("seat").with("buyer", "ann").with("presale", true).key("cart");
    app.send(member.clone()).await.refused(409, "sale_not_started").names(&soon[..19]);

    app.patch("/sales/gig", json!({"presale_starts_at": from_now(-1)})).await.expect(200);
    let id = app.order(member.clone()).await;
    app.send(amend(&id, &[("seat", 2)])).await.expect(200);
    app.send(buy("seat").with("buyer", "bob")).await.refused(409, "sale_not_started");
    app.send(member.with("presale", false)).await.refused(422, "idempotency_key_reused");
    assert_eq!(app.get("/stock/seat").await["state"], "upcoming");
    assert_eq!(app.events("order.amended").await[0]["presale"], true);
    assert!(app.get("/orders?format=csv").await.text.ends_with(",seat,gig,2,0,,true\r\n"));

    app.patch("/sales/gig", json!({"starts_at": null})).await.expect(200);
    app.send(buy("box").with("buyer", "ann")).await.refused(409, "buyer_limit_reached");
    let two = buy("seat").with("buyer", "bob").with("quantity", 2);
    app.send(two).await.refused(409, "insufficient_stock");
    app.finish().await;
}

#[tokio::test]
async fn the_claim_passes_no_pause_and_no_sale_that_has_no_presale() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "gig", "starts_at": from_now(3000)}), &["seat"], 3).await;
    let member = buy("seat").with("presale", true);

    app.send(member.clone()).await.refused(409, "sale_not_started");
    app.patch("/sales/gig", json!({"presale_starts_at": from_now(-1), "paused": true}))
        .await
        .expect(200);
    app.send(member).await.refused(409, "sale_paused");
    app.finish().await;
}

#[tokio::test]
async fn it_must_come_before_the_opening() {
    let app = TestApp::start().await;
    let (soon, later) = (from_now(3000), from_now(6000));
    for starts_at in [json!(soon), json!(later), json!(null)] {
        let rules = json!({"sale": "gig", "presale_starts_at": later, "starts_at": starts_at});
        app.post("/sales", rules).await.refused(422, "invalid_request").names("presale_starts_at");
    }
    app.create_sale(json!({"sale": "gig", "presale_starts_at": soon, "starts_at": later})).await;
    let before = app.get("/sales/gig").await.body;

    let earlier = app.patch("/sales/gig", json!({"starts_at": from_now(0)})).await;

    earlier.refused(422, "invalid_request").names("presale_starts_at");
    assert_eq!(app.get("/sales/gig").await.body, before);
    app.finish().await;
}
