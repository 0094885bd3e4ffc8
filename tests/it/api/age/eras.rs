//! Buyers are indexed by era, and no answer shows it.

use super::*;

const AN_ERA_OF_EVENTS: &str = "INSERT INTO events (at, size, kinds, order_ids, details) VALUES (now(), 250000, '{}', '{}', '{}')";

fn annabel() -> Request {
    buy("sneaker").with("buyer", "annabel")
}

/// Gives Annabel's orders: two in each of three eras. In the last she has returned her first, and passed
/// her third on to Bob.
async fn across_three_eras() -> (TestApp, Vec<String>) {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 100).await;
    app.create_sku("probe", 1_000_000).await;
    let mut ids = vec![app.order(annabel()).await, app.order(annabel()).await];
    for era in 1..=2 {
        sql(&app, AN_ERA_OF_EVENTS).await.unwrap();
        until("the next era has begun", async || {
            app.order(buy("probe")).await;
            count(&app, "SELECT coalesce(max(era), 0)::bigint FROM orders").await == era
        })
        .await;
        ids.extend([app.order(annabel()).await, app.order(annabel()).await]);
    }
    app.send(act(&ids[0], "returns")).await.expect(200);
    app.send(transfer(&ids[2], "bob")).await.expect(200);
    let eras = "SELECT count(DISTINCT era) FROM buyer_totals WHERE buyer = 'annabel'";
    assert_eq!(count(&app, eras).await, 3);
    (app, ids)
}

#[tokio::test]
async fn lookups_a_later_limit_and_an_erasure_cover_every_era() {
    let (app, mut ids) = across_three_eras().await;
    let passed_on = ids.remove(2);
    let found = async |query: &str| {
        let pages = app.pages(&format!("/orders?limit=2&{query}")).await;
        Vec::from_iter(pages.iter().flat_map(|page| column(&page["orders"], "id")))
    };

    assert_eq!(found("buyer=annabel").await, ids);
    ids.reverse();
    assert_eq!(found("buyer=annabel&sort=newest").await, ids);
    assert_eq!(found("buyer=bob").await, [passed_on.as_str()]);
    assert_eq!(app.get("/spellings?text=BOB").await["buyers"], json!(["bob"]));
    assert_eq!(app.get("/buyers/annabel").await["totals"][0]["units"], 4);

    app.patch("/sales/drop", json!({"per_buyer_limit": 5})).await.expect(200);
    app.order(annabel()).await;
    app.send(annabel()).await.refused(409, "buyer_limit_reached");
    app.send(act(&ids[0], "returns")).await.expect(200);
    app.order(annabel()).await;
    app.audit().await;

    app.post("/buyers/annabel/erase", json!({})).await.expect(200);
    assert_eq!(app.tables_that_name("annabel").await, Vec::<String>::new());
    assert_eq!(found("buyer=bob").await, [passed_on]);
    app.order(annabel().with("quantity", 5)).await;
    app.finish().await;
}

#[tokio::test]
async fn a_prune_takes_a_buyers_totals_out_of_every_era() {
    let (app, ids) = across_three_eras().await;
    app.age().await;
    app.send(act(&ids[3], "returns")).await.expect(200);

    app.prune().await;
    app.audit().await;
    app.age().await;
    assert_eq!(app.prune().await.orders, 1);

    assert_eq!(count(&app, "SELECT count(*) FROM buyer_totals").await, 0);
    app.finish().await;
}
