//! Creating, changing and listing SKUs and sales.

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn a_name_is_created_once_and_a_second_try_restores_nothing() {
    let app = TestApp::pair().await;
    let sku = post("/skus", json!({"sku": "sneaker", "stock": 10}));

    app.stampede(10, sku.clone()).await.expect(&[("201", 1), ("409 sku_exists", 9)]);
    let sales = app.stampede(10, post("/sales", json!({"sale": "drop"}))).await;
    sales.expect(&[("201", 1), ("409 sale_exists", 9)]);

    app.order(buy("sneaker")).await;
    app.send(sku).await.refused(409, "sku_exists").names("sneaker");
    assert_eq!(app.counts("sneaker").await, [9, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn what_does_not_exist_is_named() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 1).await;

    for answer in [
        app.get("/stock/typo").await,
        app.get("/stock/typo?fresh=true").await,
        app.get("/skus/typo").await,
        app.patch("/skus/typo", json!({"segments": 2})).await,
    ] {
        answer.refused(404, "unknown_sku").names("typo");
    }
    for answer in [
        app.get("/sales/typo").await,
        app.get("/sales/typo/stock").await,
        app.patch("/sales/typo", json!({"paused": true})).await,
        app.patch("/skus/sneaker", json!({"sale": "typo"})).await,
        app.post("/skus", json!({"sku": "new", "stock": 1, "sale": "typo"})).await,
    ] {
        answer.refused(404, "unknown_sale").names("typo");
    }
    app.get(&format!("/orders/{}", uuid::Uuid::new_v4())).await.refused(404, "unknown_order");
    app.finish().await;
}

#[tokio::test]
async fn a_patch_changes_what_it_names_and_null_clears_a_rule() {
    let app = TestApp::start().await;
    let rules =
        json!({"sale": "drop", "per_buyer_limit": 2, "starts_at": "2020-03-01T10:00:00+02:00"});
    app.open_sale(rules, &["sneaker"], 5).await;

    let sale = app.patch("/sales/drop", json!({"per_buyer_limit": null, "paused": true})).await;
    assert_eq!(
        (&sale.expect(200)["per_buyer_limit"], &sale["paused"]),
        (&json!(null), &json!(true))
    );
    assert_eq!(moment(&sale["starts_at"]), moment(&json!("2020-03-01T08:00:00Z")));
    assert_eq!(app.get("/sales/drop").await.body, sale.body);

    let sku = app.patch("/skus/sneaker", json!({"segments": 2})).await;
    assert_eq!(json!([sku["sale"], sku["segments"], sku["stock"]]), json!(["drop", 2, 5]));
    assert_eq!(app.get("/skus/sneaker").await.body, sku.body);
    let restock = app.patch("/skus/sneaker", json!({"stock": 50})).await;
    restock.refused(422, "invalid_request").names("stock");
    app.finish().await;
}

#[tokio::test]
async fn lists_filter_and_page() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "march"}), &["a_1", "ab1", "c"], 5).await;
    app.open_sale(json!({"sale": "april"}), &["a%", "d"], 7).await;
    app.order(hold("c").with("quantity", 2)).await;
    app.order(buy("d")).await;
    let listed = async |path: &str, list: &str, field: &str| -> Vec<String> {
        app.pages(path).await.iter().flat_map(|page| column(&page[list], field)).collect()
    };
    let skus = async |query: &str| listed(&format!("/skus?limit=2&{query}"), "skus", "sku").await;

    assert_eq!(listed("/skus?limit=2", "skus", "sku").await, ["a%", "a_1", "ab1", "c", "d"]);
    assert_eq!(skus("sale=march").await, ["a_1", "ab1", "c"]);
    assert_eq!(skus("prefix=a_").await, ["a_1"]);
    assert_eq!(skus("prefix=a%25").await, ["a%"]);
    assert_eq!(listed("/sales?limit=1", "sales", "sale").await, ["april", "march"]);

    for (path, expected) in
        [("/totals", [5, 29, 26, 2, 1]), ("/totals?sale=april", [2, 14, 13, 0, 1])]
    {
        let totals = app.get(path).await;
        let fields = ["skus", "supplied", "stock", "held", "sold"];
        assert_eq!(fields.map(|field| totals[field].as_i64().unwrap()), expected, "{path}");
    }
    app.get("/totals?sale=apirl").await.refused(404, "unknown_sale");
    app.finish().await;
}
