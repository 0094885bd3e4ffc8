//! A sale's figures are its own, and stock means what can be bought.

use serde_json::{Value, json};

use super::steps::*;
use crate::{service::rig::left_open, support::*};

impl TestApp {
    async fn totals(&self, query: &str) -> Value {
        self.get(&format!("/totals{query}")).await.fields(&["supplied", "stock", "held", "sold"])
    }

    /// `held` and `sold` of `sku`, which the sale's page and its list must agree on.
    async fn shown_in(&self, sale: &str, sku: &str) -> Value {
        let mut shown = Vec::new();
        for path in [format!("/sales/{sale}/stock"), format!("/skus?sale={sale}")] {
            let page = self.get(&path).await;
            let row = page["skus"].as_array().unwrap().iter().find(|it| it["sku"] == sku).unwrap();
            shown.push(json!([row["held"], row["sold"]]));
        }
        assert_eq!(shown[0], shown[1]);
        shown.remove(0)
    }
}

#[tokio::test]
async fn a_sku_that_moves_leaves_what_it_sold_with_its_old_sale() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "jan"}), &["mug"], 100).await;
    app.create_sale(json!({"sale": "feb"})).await;
    let january = app.order(buy("mug").with("quantity", 80)).await;
    let paid_late = app.order(hold("mug").with("quantity", 3)).await;
    assert_eq!(app.shown_in("jan", "mug").await, json!([3, 80]));

    app.patch("/skus/mug", json!({"sale": "feb"})).await.expect(200);
    app.order(buy("mug").with("quantity", 5)).await;
    app.order(hold("mug")).await;

    assert_eq!(app.totals("?sale=jan").await, json!([83, 0, 3, 80]));
    assert_eq!(app.totals("?sale=feb").await, json!([17, 11, 1, 5]));
    assert_eq!(app.shown_in("feb", "mug").await, json!([1, 5]));
    assert_eq!(app.counts("mug").await, [11, 4, 85]);

    app.send(act(&paid_late, "confirm")).await.expect(200);
    app.send(act(&january, "returns").with("items", lines(&[("mug", 10)]))).await.expect(200);

    assert_eq!(app.totals("?sale=jan").await, json!([73, 0, 0, 73]));
    assert_eq!(app.totals("?sale=feb").await, json!([27, 21, 1, 5]));
    assert_eq!(app.totals("").await, json!([100, 21, 1, 78]));
    assert_eq!(app.get("/sales/jan/report").await["sold"], 73);
    app.finish().await;
}

#[tokio::test]
async fn two_sales_that_share_a_part_each_count_their_own_units_of_it() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "public"}), &["floor"], 100).await;
    app.create_sale(json!({"sale": "members"})).await;
    for (sku, sale, places) in [("pair", "public", 2), ("family", "members", 4)] {
        let uses = lines(&[("floor", places)]);
        app.create_sku_with(json!({"sku": sku, "sale": sale, "uses": uses})).await;
    }

    app.order(cart(&[("floor", 1), ("pair", 1), ("family", 2)])).await;
    app.order(hold("family")).await;

    assert_eq!(app.totals("?sale=public").await, json!([88, 85, 0, 3]));
    assert_eq!(app.totals("?sale=members").await, json!([97, 85, 4, 8]));
    assert_eq!(app.shown_in("public", "floor").await, json!([0, 3]));
    assert_eq!(app.shown_in("members", "family").await, json!([1, 2]));
    app.finish().await;
}

#[tokio::test]
async fn no_count_makes_one_sku_of_a_sale_wait_for_another() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["hat", "sock"], 9).await;
    app.order(buy("hat")).await;
    // What a commit of `hat` holds while it waits for a standby, whichever second it lands in.
    let stalled = "
        SELECT FROM stock WHERE sku = 'hat' FOR UPDATE;
        SELECT add_to_sale_counts(ARRAY(SELECT c FROM sale_counts c));
        SELECT add_to_timeline(ARRAY(
            SELECT ('drop', date_trunc('second', now()) + n * interval '1 s', 0, 1, 0)::sale_timeline
            FROM generate_series(0, 600) n))";
    let psql = left_open(&app, stalled).await;

    app.order(buy("sock")).await;

    psql.rollback().await.unwrap();
    app.finish().await;
}

#[tokio::test]
async fn what_is_archived_is_in_no_stock_unless_a_bundle_still_sells_it() {
    let app = TestApp::start().await;
    let rules =
        json!({"sale": "drop", "starts_at": from_now(3600), "waitlist": {"offer_seconds": 60}});
    app.open_sale(rules, &["old", "floor"], 5000).await;
    app.create_sku_with(json!({"sku": "ticket", "sale": "drop", "uses": [{"sku": "floor"}]})).await;
    app.create_sku("sock", 1).await;
    let entry = app.post("/sales/drop/entries", json!({"sku": "old", "buyer": "ann"})).await.id();
    let status = format!("/entries/{entry}/status");
    let stocks =
        async || [app.totals("?sale=drop").await[1].clone(), app.totals("").await[1].clone()];
    let archive = async |path| app.patch(path, json!({"archived": true})).await.expect(200).status;
    assert_eq!(app.get(&status).await["stock"], 5000);

    archive("/skus/old").await;
    archive("/skus/floor").await;

    assert_eq!(stocks().await, [5000, 5001]);
    assert_eq!(app.get(&status).await["stock"], 0);

    archive("/sales/drop").await;

    assert_eq!(stocks().await, [0, 1]);
    app.finish().await;
}
