//! The audit can fail: each kind of damage, planted by hand, is named.

use serde_json::json;

use super::rig::sql;
use crate::{
    api::steps::{allocate, cancel_sale, column},
    support::*,
};

#[tokio::test]
async fn each_planted_discrepancy_is_found_and_none_before_or_after() {
    let app = TestApp::start().await;
    let rules = json!({
        "sale": "drop", "per_buyer_limit": 2, "per_order_limit": 2,
        "presale_starts_at": "2000-01-01T00:00:00Z", "starts_at": "2200-01-01T00:00:00Z",
    });
    app.open_sale(rules, &["sneaker"], 10).await;
    let member = |buyer| buy("sneaker").with("buyer", buyer).with("presale", true);
    app.order(member("ann").with("quantity", 2)).await;
    app.order(member("bob").with("hold_seconds", 600)).await;
    let cases = [
        ("UPDATE stock SET stock = stock + N", "balance"),
        ("UPDATE stock SET stock = stock + N, sold = sold - N", "sold"),
        ("UPDATE stock SET stock = stock + N, held = held - N", "held"),
        ("UPDATE skus SET supplied = supplied + N", "supplied"),
        ("UPDATE adjustments SET delta = delta + N", "balance supplied"),
        ("UPDATE adjustments SET deferred = deferred + N", "shortfall"),
        // The ledger agrees, but the stock should have settled it.
        (
            "UPDATE adjustments SET deferred = deferred + N; UPDATE stock SET shortfall = shortfall + N",
            "shortfall",
        ),
        ("UPDATE sales SET per_buyer_limit = per_buyer_limit - N", "limit"),
        ("UPDATE sales SET per_order_limit = per_order_limit - N", "order_limit"),
        ("UPDATE orders SET presale = N < 0 WHERE buyer = 'ann'", "presale"),
        ("UPDATE orders SET expires_at = expires_at + N * interval '1 day'", "hold"),
        (
            "UPDATE orders SET returned = ARRAY[greatest(N, 0)] WHERE status = 'held'",
            "held returns sale_count total",
        ),
        ("UPDATE sale_counts SET sold = sold + N", "sale_count"),
        ("UPDATE sale_counts SET held = held + N", "sale_count"),
        (
            "UPDATE sale_timeline SET orders = orders + N WHERE at = (SELECT min(at) FROM sale_timeline)",
            "timeline timeline",
        ),
        (
            "UPDATE sale_timeline SET lapses = lapses + N WHERE at = (SELECT min(at) FROM sale_timeline)",
            "timeline timeline",
        ),
        (
            "UPDATE sale_periods SET refusals = refusals + N WHERE at = (SELECT min(at) FROM sale_periods)",
            "timeline",
        ),
        ("UPDATE buyer_totals SET units = units - N WHERE buyer = 'ann'", "total"),
        (
            "UPDATE buyer_totals SET buyer = chr(ascii(buyer) + N) || 'ob' WHERE units = 1",
            "total total",
        ),
    ];

    for (damage, expected) in cases {
        app.audit().await;
        sql(&app, &damage.replace(" N", " 1").replace("(N", "(1")).await.unwrap();
        let audit = app.get("/audit").await;
        let found = audit["discrepancies"].as_array().unwrap().iter();
        let mut found = Vec::from_iter(found.map(|one| one["check"].as_str().unwrap()));
        found.sort_unstable();
        assert_eq!((&audit["ok"], &*found.join(" ")), (&json!(false), expected), "{damage}");
        sql(&app, &damage.replace(" N", " (-1)").replace("(N", "(-1")).await.unwrap();
    }
    app.finish().await;
}

#[tokio::test]
async fn an_order_after_a_cancellation_and_a_guest_that_is_not_on_record_are_found() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 10).await;
    app.send(allocate("press", &[("sneaker", 2)])).await.expect(201);
    app.order(buy("sneaker").with("allocation", "press")).await;
    app.send(cancel_sale("drop")).await.expect(200);

    for (damage, repair, check) in [
        (
            "UPDATE orders SET confirmed_at = confirmed_at + '1 hour'",
            "UPDATE orders SET confirmed_at = confirmed_at - interval '1 hour'",
            "cancelled",
        ),
        (
            "UPDATE allocations SET ordered = '{}'",
            "UPDATE allocations SET ordered = '{sneaker}'",
            "allocation",
        ),
    ] {
        app.audit().await;
        sql(&app, damage).await.unwrap();
        assert_eq!(column(&app.get("/audit").await["discrepancies"], "check"), [check]);
        sql(&app, repair).await.unwrap();
    }
    app.finish().await;
}

#[tokio::test]
async fn stricter_rules_do_not_make_earlier_orders_wrong() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 3}), &["sneaker"], 10).await;
    app.order(buy("sneaker").with("buyer", "ann").with("quantity", 3)).await;

    let stricter = json!({
        "per_buyer_limit": 1, "per_order_limit": 1,
        "presale_starts_at": "2199-01-01T00:00:00Z", "starts_at": "2200-01-01T00:00:00Z",
    });
    app.patch("/sales/drop", stricter).await.expect(200);

    assert_eq!(app.get("/audit").await.body, json!({"ok": true, "discrepancies": []}));
    app.finish().await;
}

#[tokio::test]
async fn only_a_change_of_the_rule_itself_excuses_a_breach() {
    let cases = [
        ("per_order_limit = 2", json!({"per_order_limit": 1})),
        ("per_buyer_limit = 2", json!({"per_buyer_limit": 1})),
        (
            "presale_starts_at = '2100-01-01Z', starts_at = '2200-01-01Z'",
            json!({"starts_at": "2201-01-01T00:00:00Z"}),
        ),
    ];
    for (breach, change) in cases {
        let app = TestApp::start().await;
        app.open_sale(json!({"sale": "drop"}), &["sneaker"], 10).await;
        app.order(buy("sneaker").with("buyer", "ann").with("quantity", 3)).await;
        sql(&app, &format!("UPDATE sales SET {breach}")).await.unwrap();

        app.patch("/sales/drop", json!({"paused": true})).await.expect(200);
        assert_eq!(app.get("/audit").await["ok"], false, "{breach}");

        app.patch("/sales/drop", change).await.expect(200);
        app.finish().await;
    }
}

#[tokio::test]
async fn the_command_exits_1_and_names_the_sku() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 10).await;
    app.order(buy("sneaker")).await;
    assert_eq!(app.command(&["audit"]).output().await.unwrap().status.code(), Some(0));

    sql(&app, "DELETE FROM orders").await.unwrap();

    let output = app.command(&["audit"]).output().await.unwrap();
    assert_eq!(output.status.code(), Some(1));
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed, "sold: `sneaker`: sold is 1, but its orders add up to 0\n");
}

#[tokio::test]
async fn the_command_exits_2_when_it_cannot_read_the_books() {
    let unmigrated = TestApp::builder().instances(0).start().await;
    assert_eq!(unmigrated.command(&["audit"]).output().await.unwrap().status.code(), Some(2));
}
