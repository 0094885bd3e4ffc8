//! What a console needs beyond the lists: searches, a buyer, the caller's role, shared totals.

use serde_json::{Value, json};

use crate::support::*;

async fn names(app: &TestApp, path: &str, list: &str, field: &str) -> Value {
    let page = app.get(path).await;
    page.expect(200)[list].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[tokio::test]
async fn lists_are_searched_by_any_part_of_a_name_and_by_what_they_hold() {
    let app = TestApp::start().await;
    app.create_sale(json!({"sale": "Navy day"})).await;
    app.create_sale(json!({"sale": "navy night", "ends_at": "2020-01-01T00:00:00Z"})).await;
    app.create_sku("100%_wool", 5).await;
    app.create_sku_with(json!({"sku": "HOODIE-NAVY-M", "stock": 5, "sale": "Navy day"})).await;
    app.create_sku_with(json!({"sku": "navy set", "uses": [{"sku": "100%_wool"}]})).await;
    for (allocation, sku) in [("Press", "HOODIE-NAVY-M"), ("staff", "navy set")] {
        let body = json!({"allocation": allocation, "items": [{"sku": sku}]});
        app.post("/allocations", body).await.expect(201);
    }

    let skus = async |query| names(&app, &format!("/skus?{query}"), "skus", "sku").await;
    assert_eq!(skus("contains=nAvy").await, json!(["HOODIE-NAVY-M", "navy set"]));
    assert_eq!(skus("contains=navy&after=HOODIE-NAVY-M").await, json!(["navy set"]));
    assert_eq!(skus("contains=%25").await, json!(["100%_wool"]));
    assert_eq!(skus("uses=100%25_wool").await, json!(["navy set"]));

    let sales = async |query| names(&app, &format!("/sales?{query}"), "sales", "sale").await;
    assert_eq!(sales("contains=Y%20D").await, json!(["Navy day"]));
    assert_eq!(sales("ended=false").await, json!(["Navy day"]));
    assert_eq!(sales("ended=true").await, json!(["navy night"]));

    for (query, name) in
        [("contains=pre", "Press"), ("sale=Navy%20day", "Press"), ("sku=100%25_wool", "staff")]
    {
        let found =
            names(&app, &format!("/allocations?{query}"), "allocations", "allocation").await;
        assert_eq!(found, json!([name]), "{query}");
    }
    app.finish().await;
}

#[tokio::test]
async fn a_buyer_is_shown_with_their_totals_and_entries_over_all_sales() {
    let app = TestApp::start().await;
    for sale in ["one", "two"] {
        let rules = json!({"sale": sale, "per_buyer_limit": 5, "waitlist": {"offer_seconds": 60}});
        app.create_sale(rules).await;
        app.create_sku_with(json!({"sku": sale, "stock": 2, "sale": sale})).await;
        app.post("/orders", json!({"sku": sale, "quantity": 2, "buyer": sale})).await.expect(201);
        let entry = json!({"buyer": "one", "sku": sale});
        app.post(&format!("/sales/{sale}/entries"), entry).await.expect(201);
    }

    let totals = json!([{"sale": "one", "units": 2, "per_buyer_limit": 5}]);
    assert_eq!(app.get("/buyers/one").await["totals"], totals);
    assert_eq!(names(&app, "/buyers/one", "entries", "sale").await, json!(["two", "one"]));
    let nobody = json!({"buyer": "nobody", "totals": [], "entries": []});
    assert_eq!(app.get("/buyers/nobody").await.body, nobody);
    for (path, count) in [("/totals", 2), ("/totals?sale=two&recent=true", 1)] {
        let totals = app.get(path).await;
        assert_eq!([&totals["entries"], &totals["waiting"], &totals["offered"]], [count, count, 0]);
    }
    app.get("/totals?sale=three&recent=true").await.refused(404, "unknown_sale");
    app.finish().await;
}

#[tokio::test]
async fn a_key_is_told_its_role() {
    let app = TestApp::builder().keys().start().await;
    for (key, role) in [(READ_KEY, "read"), (SHOP_KEY, "shop"), (ADMIN_KEY, "admin")] {
        let me = app.with_bearer(key).get("/me").await;
        assert_eq!((&me["role"], &me["open"]), (&json!(role), &json!(false)));
    }
    app.finish().await;
}

#[tokio::test]
async fn an_update_names_what_it_changed() {
    let app = TestApp::start().await;
    app.create_sale(json!({"sale": "drop", "per_buyer_limit": 1})).await;
    app.create_sku("cap", 1).await;
    app.patch("/sales/drop", json!({"paused": true, "per_buyer_limit": 1})).await.expect(200);
    app.patch("/skus/cap", json!({"sale": "drop", "segments": 1})).await.expect(200);
    let changed = names(&app, "/events?last=2", "events", "changed").await;
    assert_eq!(changed, json!([["paused"], ["sale"]]));
    app.finish().await;
}
