//! A SKU that bundles may use, and nobody may order.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn it_is_sold_only_through_its_bundles() {
    let app = TestApp::start().await;
    app.create_sale(json!({"sale": "gig", "waitlist": {"offer_seconds": 600}})).await;
    let floor = json!({"sku": "floor", "stock": 9, "sale": "gig", "part_only": true});
    assert_eq!(app.post("/skus", floor).await.expect(201)["part_only"], true);
    let ticket = post("/skus", json!({"sku": "ticket", "uses": [{"sku": "floor"}], "sale": "gig"}));
    app.send(ticket.clone().with("part_only", true)).await.refused(422, "invalid_request");
    app.send(ticket).await.expect(201);
    app.patch("/skus/ticket", json!({"part_only": true})).await.refused(422, "invalid_request");
    app.send(allocate("press", &[("floor", 2)])).await.expect(201);
    let paid = app.order(buy("ticket").with("allocation", "press")).await;
    let held = app.order(hold("ticket")).await;

    for request in [
        buy("floor"),
        buy("floor").with("allocation", "press"),
        amend(&held, &[("floor", 1)]),
        exchange(&paid, &[("floor", 1)]),
        post("/sales/gig/entries", json!({"buyer": "ann", "sku": "floor"})),
    ] {
        assert_eq!(app.send(request).await.refused(409, "part_only")["sku"], "floor");
    }
    assert_eq!(app.get("/stock/floor").await.fields(&["stock", "part_only"]), json!([6, true]));
    assert_eq!(column(&app.get("/sales/gig/stock").await["skus"], "sku"), ["ticket"]);

    app.patch("/skus/floor", json!({"part_only": false})).await.expect(200);
    app.order(buy("floor")).await;
    assert_eq!(column(&app.get("/sales/gig/stock").await["skus"], "sku"), ["floor", "ticket"]);
    assert_eq!(app.events("sku.updated").await[0]["changed"], json!(["part_only"]));
    app.finish().await;
}
