//! Putting SKUs and sales out of sight, and bringing them back.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn what_is_archived_is_unbuyable_and_unknown_in_public_until_that_is_undone() {
    for archived in ["/skus/shoe", "/sales/drop"] {
        let app = TestApp::start().await;
        app.open_sale(json!({"sale": "drop"}), &["shoe", "sock"], 9).await;
        app.send(allocate("press", &[("shoe", 1)])).await.expect(201);
        let (paid, dropped) =
            (app.order(hold("shoe")).await, app.order(hold("shoe").with("quantity", 2)).await);
        let first = buy("shoe").key("cart");
        app.order(first.clone()).await;
        let page = async || {
            let page = app.get("/sales/drop/stock").await;
            (page.status == 200).then(|| column(&page["skus"], "sku").join(" "))
        };
        assert_eq!((app.cached_stock("shoe").await, page().await), (4, Some("shoe sock".into())));

        assert_eq!(
            app.patch(archived, json!({"archived": true})).await.expect(200)["archived"],
            true
        );

        for request in [
            buy("shoe"),
            buy("shoe").with("allocation", "press"),
            amend(&paid, &[("shoe", 2)]),
            get("/stock/shoe"),
            get("/stock/shoe?fresh=true"),
        ] {
            app.send(request).await.refused(404, "unknown_sku");
        }
        assert_eq!(page().await.as_deref(), (archived == "/skus/shoe").then_some("sock"));
        assert_eq!(app.get("/skus/shoe").await.expect(200)["state"], "ended");
        app.order(first).await;
        let shrink = amend(&dropped, &[("shoe", 1)]);
        for request in
            [act(&paid, "confirm"), act(&paid, "returns"), shrink, act(&dropped, "cancel")]
        {
            app.send(request).await.expect(200);
        }

        app.patch(archived, json!({"archived": false})).await.expect(200);
        app.order(buy("shoe")).await;
        assert_eq!((app.cached_stock("shoe").await, page().await), (6, Some("shoe sock".into())));
        app.finish().await;
    }
}

#[tokio::test]
async fn it_is_listed_only_when_asked_for_and_the_feed_tells() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "new"}), &["shoe", "sock"], 9).await;
    app.create_sale(json!({"sale": "old"})).await;
    for path in ["/skus/sock", "/sales/old"] {
        app.patch(path, json!({"archived": true})).await.expect(200);
    }

    for (path, expected) in [
        ("/skus?limit=9", "shoe"),
        ("/skus?archived=true", "sock"),
        ("/skus?sale=new&archived=false", "shoe"),
        ("/skus?sale=new&archived=true", "sock"),
        ("/sales?limit=9", "new"),
        ("/sales?archived=true", "old"),
    ] {
        let list = &path[1..path.find('?').unwrap()];
        assert_eq!(column(&app.get(path).await[list], list.trim_end_matches('s')), [expected]);
    }
    for kind in ["sku.updated", "sale.updated"] {
        assert_eq!(app.events(kind).await[0]["archived"], true);
    }
    app.finish().await;
}

#[tokio::test]
async fn an_archived_part_is_hidden_and_its_bundles_still_sell() {
    let app = TestApp::start().await;
    app.open_gig(8, 8).await;

    app.patch("/skus/floor", json!({"archived": true})).await.expect(200);

    app.send(buy("floor")).await.refused(404, "unknown_sku");
    app.order(buy("family")).await;
    assert_eq!(app.cached_stock("family").await, 1);
    app.finish().await;
}
