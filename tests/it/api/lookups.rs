//! Finding orders.

use serde_json::json;

use super::steps::*;
use crate::support::*;

async fn found(app: &TestApp, query: &str) -> Vec<String> {
    let pages = app.pages(&format!("/orders?{query}")).await;
    pages.iter().flat_map(|page| column(&page["orders"], "id")).collect()
}

#[tokio::test]
async fn each_filter_finds_its_orders_oldest_first() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["shoe"], 10).await;
    app.create_sku("laces", 10).await;
    let ids = [
        app.order(buy("shoe").with("buyer", "ann").with("reference", "cart 1")).await,
        app.order(hold("laces").with("buyer", "ann")).await,
        app.order(cart(&[("laces", 1), ("shoe", 1)]).with("buyer", "bob")).await,
        app.order(hold("shoe").with("reference", "cart 1")).await,
        app.order(hold("laces").with("buyer", "Ann")).await,
    ];
    app.send(act(&ids[3], "cancel")).await.expect(200);
    app.lapse(&ids[4]).await;
    // An order stays in the sale that it was placed in.
    app.patch("/skus/shoe", json!({"sale": null})).await.expect(200);
    let third = app.get(&format!("/orders/{}", ids[2])).await;
    let third = encode(third["created_at"].as_str().unwrap());

    for (query, expected) in [
        ("limit=100", &[0, 1, 2, 3, 4][..]),
        ("buyer=ann", &[0, 1]),
        ("reference=cart+1", &[0, 3]),
        ("sku=shoe", &[0, 2, 3]),
        ("sku=laces&limit=1", &[1, 2, 4]),
        ("sale=drop&limit=2", &[0, 2, 3]),
        ("status=held", &[1]),
        ("status=confirmed", &[0, 2]),
        ("status=cancelled", &[3]),
        ("status=expired", &[4]),
        ("buyer=ann&sku=laces&status=held", &[1]),
        ("buyer=nobody", &[]),
        ("sku=typo", &[]),
        (&format!("from={third}"), &[2, 3, 4]),
        (&format!("to={third}"), &[0, 1]),
        (&format!("from={third}&sku=shoe&limit=1"), &[2, 3]),
    ] {
        let expected: Vec<_> = expected.iter().map(|&index| ids[index].clone()).collect();
        assert_eq!(found(&app, query).await, expected, "{query}");
    }
    app.finish().await;
}

#[tokio::test]
async fn pages_neither_skip_nor_repeat_orders_that_share_a_commit() {
    let app = TestApp::pair().await;
    app.create_sku("sneaker", 150).await;
    let placed = app.stampede(150, buy("sneaker").with("buyer", "ann")).await.ids();

    for query in ["limit=7", "limit=50", "sku=sneaker&limit=7", "buyer=ann&limit=7"] {
        let mut listed = found(&app, query).await;
        listed.sort();
        assert!(listed.iter().eq(&placed), "{query}");
    }
    assert_eq!(column(&app.get("/orders").await["orders"], "id").len(), 100);
    app.finish().await;
}

#[tokio::test]
async fn a_buyers_orders_are_found_across_the_weeks_of_their_index() {
    let app = TestApp::start().await;
    app.create_sku("shoe", 10).await;
    // Ann has two in one week, and none in a week in which Bob has one.
    let earlier = "
        INSERT INTO orders (id, created_at, status, buyer, skus, quantities)
        SELECT (lpad(to_hex(seconds * 1000), 12, '0') || '70008000000000000000')::uuid,
               to_timestamp(seconds), 'cancelled', buyer, '{shoe}', '{1}'
        FROM (VALUES (1, 'ann'), (2, 'ann'), (10, 'bob'), (400, 'ann')) rows (day, buyer),
             LATERAL (SELECT 1704067200 + day * 86400::bigint) made (seconds)
        RETURNING id::text";
    let mut ids: Vec<String> = sqlx::query_scalar(earlier).fetch_all(app.db()).await.unwrap();
    ids.push(app.order(buy("shoe").with("buyer", "ann")).await);

    for (query, expected) in [
        ("limit=100", &[0, 1, 3, 4][..]),
        ("limit=1", &[0, 1, 3, 4]),
        ("from=2024-01-03T00:00:00Z&limit=2", &[1, 3, 4]),
        ("to=2024-01-03T00:00:00Z", &[0]),
        ("status=confirmed", &[4]),
        ("after=ffffffff-ffff-ffff-ffff-ffffffffffff", &[]),
    ] {
        let expected: Vec<_> = expected.iter().map(|&index| ids[index].clone()).collect();
        assert_eq!(found(&app, &format!("buyer=ann&{query}")).await, expected, "{query}");
    }
    app.finish().await;
}
