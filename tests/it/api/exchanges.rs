//! Giving a confirmed order other lines.

use serde_json::json;

use super::steps::*;
use crate::support::*;

fn by(buyer: &str, sku: &str) -> Request {
    buy(sku).with("buyer", buyer)
}

#[tokio::test]
async fn sixty_paid_buyers_race_for_the_last_twenty_of_another_size() {
    let app = TestApp::pair().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 1}), &["nine", "eleven"], 60).await;
    app.create_sku_with(json!({"sku": "ten", "stock": 20, "sale": "drop", "segments": 4})).await;
    let buyers = Vec::from_iter((0..60).map(|number| format!("buyer {number}")));
    let paid = app.race(buyers.iter().map(|buyer| by(buyer, "nine"))).await;

    let (swaps, during) = tokio::join!(
        app.race(paid.iter().map(|order| exchange(&order.id(), &[("ten", 1)]))),
        app.race(buyers.iter().rev().map(|buyer| by(buyer, "eleven"))),
    );

    swaps.expect(&[("200", 20), ("409 insufficient_stock", 40)]);
    during.expect(&[("409 buyer_limit_reached", 60)]);
    for (order, swap) in paid.iter().zip(swaps.iter()) {
        let size = if swap.status == 200 { "ten" } else { "nine" };
        let now = app.get(&format!("/orders/{}", order.id())).await;
        assert_eq!(now["status"], "confirmed");
        assert_eq!(column(&now["items"], "sku"), [size]);
    }
    let after = app.race(buyers.iter().map(|buyer| by(buyer, "nine"))).await;
    after.expect(&[("409 buyer_limit_reached", 60)]);
    assert_eq!(app.counts("nine").await, [20, 0, 40]);
    assert_eq!(app.counts("ten").await, [0, 0, 20]);
    app.finish().await;
}

#[tokio::test]
async fn it_keeps_its_id_its_returns_and_its_history_and_a_key_makes_it_once() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 3}), &["nine", "ten"], 5).await;
    app.open_sale(json!({"sale": "other"}), &["hat"], 5).await;
    let purchase = by("ann", "nine").with("quantity", 3).key("first");
    let id = app.order(purchase.clone()).await;
    app.send(act(&id, "returns").with("items", lines(&[("nine", 1)]))).await.expect(200);
    let swap = exchange(&id, &[("ten", 3), ("hat", 1)]).key("swap");

    let swapped = app.send(swap.clone()).await;

    assert_eq!(swapped.expect(200).id(), id);
    assert_eq!(
        table(swapped["items"].as_array().unwrap(), &["sku", "quantity", "returned"]),
        json!([["ten", 3, 0], ["hat", 1, 0], ["nine", 1, 1]])
    );
    assert_eq!(app.counts("nine").await, [5, 0, 0]);
    assert_eq!(app.counts("ten").await, [2, 0, 3]);
    for path in ["/orders?sku=ten", "/orders?sale=other"] {
        assert_eq!(column(&app.get(path).await["orders"], "id"), [&*id]);
    }
    app.audit().await;

    // Late repeats of all that came before change nothing.
    app.send(exchange(&id, &[("hat", 2)])).await.expect(200);
    for repeat in [swap, purchase] {
        let answer = app.send(repeat).await;
        assert_eq!(answer.header("idempotent-replayed"), Some("true"), "{}", answer.text);
    }
    app.send(act(&id, "confirm").with("items", lines(&[("nine", 3)]))).await.expect(200);
    app.send(exchange(&id, &[("nine", 1)]).key("swap"))
        .await
        .refused(422, "idempotency_key_reused");
    assert_eq!(app.counts("hat").await, [3, 0, 2]);

    let history = app.get(&format!("/orders/{id}/events")).await;
    let history = history["events"].as_array().unwrap();
    // As on the order, the returned unit stays among the lines.
    let hats = lines(&[("hat", 2), ("nine", 1)]);
    let second = lines(&[("ten", 3), ("hat", 1), ("nine", 1)]);
    assert_eq!(
        table(history, &["type", "items", "previous_items", "transferred"]),
        json!([
            ["order.confirmed", lines(&[("nine", 3)]), null, null],
            ["order.returned", lines(&[("nine", 1)]), null, null],
            ["order.exchanged", second, lines(&[("nine", 3)]), false],
            ["order.exchanged", hats, second, false],
        ])
    );
    app.send(act(&id, "returns")).await.expect(200);
    assert_eq!(app.counts("hat").await, [5, 0, 0]);
    app.send(exchange(&id, &[("nine", 1)])).await.refused(409, "order_returned");
    app.finish().await;
}

#[tokio::test]
async fn a_refusal_names_its_cause_and_changes_nothing() {
    let app = TestApp::start().await;
    let rules = json!({"sale": "drop", "per_buyer_limit": 3, "per_order_limit": 2});
    app.open_sale(rules, &["nine", "ten"], 9).await;
    let past = "2000-01-01T00:00:00Z";
    for (sale, rule, value) in [
        ("ended", "ends_at", json!(past)),
        ("paused", "paused", json!(true)),
        ("upcoming", "starts_at", json!(from_now(3000))),
        ("listed", "waitlist", json!({"offer_seconds": 600, "max_offers": 1})),
    ] {
        app.open_sale(json!({"sale": sale, rule: value}), &[sale], 2).await;
    }
    for buyer in ["offered", "waiting"] {
        let entry = json!({"buyer": buyer, "sku": "listed"});
        app.post("/sales/listed/entries", entry).await.expect(201);
    }
    until("it is offered", async || app.events("entry.offered").await.len() == 1).await;
    app.create_sku("none", 0).await;
    app.order(by("ann", "ten").with("quantity", 2)).await;
    let id = app.order(by("ann", "nine")).await;
    let held = app.order(hold("nine").with("buyer", "bob")).await;
    let feed = app.feed().await;

    for (items, status, code) in [
        (&[("nine", 1), ("none", 1)][..], 409, "insufficient_stock"),
        (&[("ten", 2)], 409, "buyer_limit_reached"),
        (&[("ten", 3)], 409, "order_limit_exceeded"),
        (&[("ended", 1)], 409, "sale_ended"),
        (&[("paused", 1)], 409, "sale_paused"),
        (&[("upcoming", 1)], 409, "sale_not_started"),
        (&[("listed", 1)], 409, "waitlist_first"),
        (&[("nothing", 1)], 404, "unknown_sku"),
    ] {
        app.send(exchange(&id, items)).await.refused(status, code);
    }
    for (request, cause) in [
        (exchange(&id, &[("nine", 1)]), "changes nothing"),
        (exchange(&id, &[("nine", 1)]).with("buyer", "ann"), "changes nothing"),
        (act(&id, "exchange"), "changes nothing"),
        (exchange(&id, &[]), "items"),
        (exchange(&id, &[("ten", 0)]), "quantity"),
        (transfer(&id, ""), "buyer"),
        (transfer(&id, "bob").with("reason", "gift"), "reason"),
    ] {
        app.send(request).await.refused(422, "invalid_request").names(cause);
    }
    app.send(exchange(&held, &[("ten", 1)])).await.refused(409, "order_not_confirmed");
    app.send(transfer(&uuid::Uuid::nil().to_string(), "bob")).await.refused(404, "unknown_order");
    assert_eq!(app.feed().await, feed);

    // Its own sale may have ended, but not be paused.
    app.patch("/sales/drop", json!({"paused": true})).await.expect(200);
    app.send(exchange(&id, &[("ten", 1)])).await.refused(409, "sale_paused");
    app.patch("/sales/drop", json!({"paused": false, "ends_at": past})).await.expect(200);
    app.send(exchange(&id, &[("ten", 1)]).key("after the end")).await.expect(200);
    app.finish().await;
}

#[tokio::test]
async fn what_comes_back_serves_the_new_lines_unless_it_is_written_off() {
    let app = TestApp::start().await;
    app.open_gig(4, 3).await;
    let id = app.order(buy("family")).await;

    let written_off = exchange(&id, &[("early", 2)]).with("restock", false);
    app.send(written_off).await.refused(409, "insufficient_stock");
    app.send(exchange(&id, &[("early", 2)])).await.expect(200);
    assert_eq!(app.counts("floor").await, [2, 0, 2]);

    let one_of_each = exchange(&id, &[("early", 1), ("standard", 1)]);
    app.send(one_of_each.with("restock", false)).await.expect(200);
    assert_eq!(app.counts("floor").await, [1, 0, 2]);
    assert_eq!(app.counts("early").await, [1, 0, 1]);
    assert_eq!(
        table(&app.events("stock.adjusted").await, &["sku", "delta", "reason"]),
        json!([["early", -1, "exchange"], ["floor", -1, "exchange"]])
    );
    app.finish().await;
}

#[tokio::test]
async fn a_guest_exchanges_within_the_allocation_and_after_its_release_from_the_stock() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["nine", "ten"], 5).await;
    app.send(allocate("press", &[("nine", 1), ("ten", 1)])).await.expect(201);
    let id = app.order(buy("nine").with("allocation", "press")).await;

    app.send(exchange(&id, &[("ten", 2)])).await.refused(409, "insufficient_stock");
    app.send(exchange(&id, &[("ten", 1)])).await.expect(200);
    assert_eq!(app.counts("nine").await, [4, 1, 0]);
    assert_eq!(app.counts("ten").await, [4, 0, 1]);

    app.send(exchange(&id, &[("nine", 1)]).with("restock", false)).await.expect(200);
    assert_eq!(app.counts("ten").await, [4, 0, 0]);
    app.audit().await;

    app.post("/allocations/press/release", json!({})).await.expect(200);
    app.send(exchange(&id, &[("nine", 3)])).await.expect(200);
    assert_eq!(app.counts("nine").await, [2, 0, 3]);
    app.finish().await;
}
