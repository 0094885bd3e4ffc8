//! A part forgets the sales that have ended, and knows one again that runs again.

use super::*;
use crate::service::rig::{stall, two_holders};

/// Each sale has a waitlist, and a ticket of its own name for the floor.
async fn share_a_floor(app: &TestApp, floor: i64, sales: &[&str]) {
    app.create_sku("floor", floor).await;
    for sale in sales {
        app.create_sale(json!({"sale": sale, "waitlist": {"offer_seconds": 600}})).await;
        app.create_sku_with(json!({"sku": sale, "sale": sale, "uses": lines(&[("floor", 1)])}))
            .await;
    }
}

async fn sales_of_the_floor(app: &TestApp) -> Vec<String> {
    let sales = "SELECT unnest(shown_in) FROM skus WHERE sku = 'floor' ORDER BY 1";
    sqlx::query_scalar(sales).fetch_all(app.db()).await.unwrap()
}

/// The floor must be sold out.
async fn assert_list_is_first(app: &TestApp, sale: &str) {
    let path = format!("/sales/{sale}");
    // The pause keeps the unit in stock, for a passer-by to try for.
    app.patch(&path, json!({"paused": true})).await.expect(200);
    app.post(&format!("{path}/entries"), json!({"buyer": "ann", "sku": sale})).await.expect(201);
    app.send(adjust("floor", json!({"delta": 1}))).await.expect(200);
    app.send(buy("floor")).await.refused(409, "waitlist_first");
    app.patch(&path, json!({"paused": false})).await.expect(200);
    app.until_shown(&format!("/totals?sale={sale}"), "/offered", json!(1)).await;
}

#[tokio::test]
async fn a_purchase_drops_the_ended_sales_and_one_that_reopens_has_its_list_protected() {
    let app = TestApp::start().await;
    share_a_floor(&app, 1, &["archived", "cancelled", "ended", "running"]).await;
    app.patch("/sales/archived", json!({"archived": true})).await.expect(200);
    app.send(cancel_sale("cancelled")).await.expect(200);
    app.patch("/sales/ended", json!({"ends_at": from_now(-3600)})).await.expect(200);

    app.order(buy("floor")).await;
    assert_eq!(sales_of_the_floor(&app).await, ["running"]);

    app.patch("/sales/ended", json!({"ends_at": null})).await.expect(200);
    assert_list_is_first(&app, "ended").await;
    app.patch("/sales/archived", json!({"archived": false})).await.expect(200);
    assert_list_is_first(&app, "archived").await;
    assert_eq!(sales_of_the_floor(&app).await, ["archived", "ended", "running"]);
    app.finish().await;
}

#[tokio::test]
async fn a_purchase_in_flight_does_not_drop_a_sale_that_has_reopened_meanwhile() {
    let (app, proxy) = two_holders().await;
    share_a_floor(&app, 1, &["gig"]).await;
    app.patch("/sales/gig", json!({"ends_at": from_now(-3600)})).await.expect(200);
    let (commit, bought) = stall(&proxy, &app, buy("floor")).await;

    app.at(1).patch("/sales/gig", json!({"ends_at": null})).await.expect(200);
    commit.release();

    bought.await.unwrap().expect(201);
    assert_eq!(sales_of_the_floor(&app).await, ["gig"]);
    assert_list_is_first(&app, "gig").await;
    app.finish().await;
}
