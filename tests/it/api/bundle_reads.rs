//! How bundles show in the cache, the totals, the feed and the audit.

use std::time::Duration;

use serde_json::json;

use super::steps::*;
use crate::support::*;

#[tokio::test]
async fn cached_tickets_follow_a_part_that_is_in_no_sale() {
    // With this TTL, only a delete can refresh an entry.
    let builder = TestApp::builder().instances(2);
    let app = builder.settings(|_, it| it.cache_ttl = Duration::from_secs(3600)).start().await;
    app.open_gig(12, 20).await;
    app.create_sale(json!({"sale": "encore"})).await;
    let shows = async |sale: &str, stock: i64| {
        until(&format!("`{sale}` shows {stock} family tickets"), async || {
            let page = app.at(1).get(&format!("/sales/{sale}/stock")).await;
            let listed = page["skus"].as_array().unwrap().iter().find(|it| it["sku"] == "family");
            listed.is_some_and(|it| it["stock"] == stock)
                && app.at(1).cached_stock("family").await == stock
        })
        .await;
    };

    shows("gig", 3).await;
    app.order(buy("floor")).await;
    shows("gig", 2).await;
    app.patch("/skus/family", json!({"sale": "encore"})).await.expect(200);
    shows("encore", 2).await;
    app.order(buy("early").with("quantity", 4)).await;
    shows("encore", 1).await;
    app.send(adjust("floor", json!({"delta": 9}))).await.expect(200);
    shows("encore", 4).await;
    assert_eq!(app.get("/stock/early").await.fields(&["stock", "own_stock"]), json!([16, 16]));
    app.finish().await;
}

#[tokio::test]
async fn totals_count_no_unit_twice() {
    let app = TestApp::start().await;
    app.open_gig(20, 8).await;
    app.create_sku("shirt", 5).await;
    app.order(cart(&[("family", 1), ("early", 1), ("shirt", 1)])).await;
    app.send(allocate("press", &[("standard", 2)])).await.expect(201);

    let fields = ["skus", "supplied", "stock", "held", "sold", "allocated"];
    assert_eq!(app.get("/totals").await.fields(&fields), json!([5, 25, 17, 2, 6, 2]));
    assert_eq!(app.get("/totals?sale=gig").await.fields(&fields), json!([3, 20, 13, 2, 5, 2]));
    app.finish().await;
}

#[tokio::test]
async fn the_feed_and_the_export_show_lines_as_they_were_ordered() {
    let app = TestApp::start().await;
    app.open_gig(20, 8).await;
    app.order(buy("family")).await;

    let made = app.events("sku.created").await.pop().unwrap();
    assert_eq!(
        json!([made["stock"], made["uses"], made["counts_as"]]),
        json!([null, lines(&[("floor", 4)]), 4])
    );
    assert_eq!(app.events("order.confirmed").await[0]["items"], lines(&[("family", 1)]));
    let csv = app.get("/orders?format=csv").await.text;
    assert!(csv.lines().count() == 2 && csv.ends_with(",family,gig,1,0,,false\r\n"), "{csv}");
    app.finish().await;
}

#[tokio::test]
async fn the_audit_and_the_constraints_know_the_new_counts() {
    let app = TestApp::start().await;
    app.open_gig(20, 8).await;
    app.order(buy("family").with("buyer", "ann")).await;
    app.send(allocate("press", &[("floor", 5)])).await.expect(201);
    app.order(hold("early").with("allocation", "press")).await;
    let run = async |sql: String| sqlx::query(sqlx::AssertSqlSafe(sql)).execute(app.db()).await;

    for (damage, expected) in [
        ("skus SET quantities[1] = quantities[1] + {n} WHERE sku = 'family'", "sold"),
        ("stock SET stock = stock + {n} WHERE sku = 'family'", "balance"),
        (
            "stock SET stock = stock - {n}, allocated = allocated + {n} WHERE sku = 'floor'",
            "allocated",
        ),
        ("allocations SET quantities[1] = quantities[1] + {n}", "allocation"),
        ("allocations SET remaining[1] = remaining[1] + {n}", "allocated allocation"),
        (
            "skus SET parts[1] = CASE {n} WHEN 1 THEN 'x' ELSE 'floor' END WHERE sku = 'standard'",
            "parts",
        ),
    ] {
        run(format!("UPDATE {}", damage.replace("{n}", "1"))).await.unwrap();
        let mut found = column(&app.get("/audit").await["discrepancies"], "check");
        found.sort_unstable();
        assert_eq!(found.join(" "), expected, "{damage}");
        run(format!("UPDATE {}", damage.replace("{n}", "(-1)"))).await.unwrap();
        app.audit().await;
    }
    for (damage, constraint) in [
        ("stock SET allocated = -1", "allocated_not_negative"),
        ("allocations SET remaining[1] = -1", "remaining_not_negative"),
        ("allocations SET released_at = now()", "released_is_empty"),
        ("skus SET quantities[1] = 0", "parts_are_positive"),
    ] {
        let error = run(format!("UPDATE {damage}")).await.unwrap_err();
        assert_eq!(error.as_database_error().unwrap().constraint(), Some(constraint));
    }
    app.finish().await;
}
