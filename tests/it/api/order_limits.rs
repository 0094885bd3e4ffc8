//! The limit on one order.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn it_counts_the_sales_units_in_one_order_and_needs_no_buyer() {
    let app = TestApp::start().await;
    app.open_gig(100, 10).await;
    app.create_sku("shirt", 10).await;
    app.patch("/sales/gig", json!({"per_order_limit": 5})).await.expect(200);

    let over = app.send(cart(&[("family", 1), ("early", 2)])).await;
    over.refused(409, "order_limit_exceeded");
    assert_eq!(over.fields(&["sale", "limit", "requested", "remaining"]), json!(["gig", 5, 6, 5]));

    app.order(cart(&[("family", 1), ("early", 1), ("shirt", 9)])).await;
    let id = app.order(hold("family")).await;
    app.send(amend(&id, &[("family", 2)])).await.refused(409, "order_limit_exceeded");
    app.patch("/sales/gig", json!({"per_order_limit": null})).await.expect(200);
    app.send(amend(&id, &[("family", 2)])).await.expect(200);
    app.finish().await;
}

#[tokio::test]
async fn it_is_at_least_one() {
    let app = TestApp::start().await;
    let zero = app.post("/sales", json!({"sale": "gig", "per_order_limit": 0})).await;
    zero.refused(422, "invalid_request").names("per_order_limit");
}
