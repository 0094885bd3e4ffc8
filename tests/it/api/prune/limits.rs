//! What is kept of a buyer whose orders have been pruned.

use super::*;

#[tokio::test]
async fn a_limit_still_binds_until_its_buyer_is_erased() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 3}), &["sneaker"], 20).await;
    let annabel =
        |quantity: i64| buy("sneaker").with("buyer", "annabel").with("quantity", quantity);
    let id = app.order(annabel(3)).await;
    app.send(act(&id, "returns").with("items", lines(&[("sneaker", 1)]))).await.expect(200);
    app.age().await;

    assert_eq!(app.prune().await.orders, 1);

    assert_eq!(app.send(annabel(2)).await.refused(409, "buyer_limit_reached")["remaining"], 1);
    app.order(annabel(1)).await;
    app.age().await;
    assert_eq!(app.prune().await.orders, 1);
    assert_eq!(app.send(annabel(1)).await.refused(409, "buyer_limit_reached")["remaining"], 0);
    assert_eq!(app.tables_that_name("annabel").await, ["buyer_totals"]);

    app.post("/buyers/annabel/erase", json!({})).await.expect(200);
    assert_eq!(app.tables_that_name("annabel").await, Vec::<String>::new());
    app.order(annabel(3)).await;
    app.finish().await;
}

#[tokio::test]
async fn nothing_is_kept_where_no_limit_binds() {
    let app = TestApp::start().await;
    for (sale, limit) in [("free", None), ("archived", Some(1)), ("cancelled", Some(1))] {
        app.open_sale(json!({"sale": sale, "per_buyer_limit": limit}), &[sale], 5).await;
        app.order(buy(sale).with("buyer", "annabel")).await;
    }
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 1}), &["sneaker"], 5).await;
    let passed_on = app.order(buy("sneaker").with("buyer", "annabel")).await;
    app.send(transfer(&passed_on, "bob")).await.expect(200);
    app.patch("/sales/archived", json!({"archived": true})).await.expect(200);
    app.send(cancel_sale("cancelled")).await.expect(200);
    app.age().await;

    assert_eq!(app.prune().await.orders, 4);

    assert_eq!(app.tables_that_name("annabel").await, Vec::<String>::new());
    app.send(buy("sneaker").with("buyer", "bob")).await.refused(409, "buyer_limit_reached");
    app.finish().await;
}
