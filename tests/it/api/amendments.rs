//! Changing a hold's lines.

use serde_json::json;

use super::steps::*;
use crate::support::*;

async fn shop(rules: serde_json::Value) -> (TestApp, String) {
    let app = TestApp::start().await;
    app.open_sale(rules, &["42", "43", "44"], 3).await;
    let id = app.order(hold("42").with("quantity", 2).with("buyer", "ann").key("cart")).await;
    (app, id)
}

#[tokio::test]
async fn the_lines_are_replaced_and_the_id_and_expiry_stay() {
    let (app, id) = shop(json!({"sale": "drop"})).await;
    let before = app.get(&format!("/orders/{id}")).await;

    let after = app.send(amend(&id, &[("43", 2), ("42", 1)])).await;

    let kept = ["id", "status", "created_at", "expires_at"];
    assert_eq!(after.expect(200).fields(&kept), before.fields(&kept));
    assert_eq!(column(&after["items"], "sku"), ["43", "42"]);
    assert_eq!(app.get(&format!("/orders/{id}")).await.body, after.body);
    assert_eq!([app.counts("42").await, app.counts("43").await], [[2, 1, 0], [1, 2, 0]]);
    app.send(act(&id, "confirm")).await.expect(200);
    assert_eq!([app.counts("42").await, app.counts("43").await], [[2, 0, 1], [1, 0, 2]]);
    app.finish().await;
}

#[tokio::test]
async fn a_refusal_leaves_the_hold_as_it_was() {
    let (app, id) = shop(json!({"sale": "drop"})).await;
    let before = app.get(&format!("/orders/{id}")).await.body;

    let short = app.send(amend(&id, &[("43", 1), ("44", 4)])).await;
    assert_eq!(short.refused(409, "insufficient_stock")["sku"], "44");
    app.send(amend(&id, &[("43", 1), ("45", 1)])).await.refused(404, "unknown_sku");
    app.send(amend(&id, &[])).await.refused(422, "invalid_request").names("items");
    app.send(act(&id, "amend")).await.refused(422, "invalid_request").names("items");

    assert_eq!(app.get(&format!("/orders/{id}")).await.body, before);
    assert_eq!([app.counts("42").await, app.counts("43").await], [[1, 2, 0], [3, 0, 0]]);
    // Its own two units count towards the three.
    app.send(amend(&id, &[("42", 3)])).await.expect(200);
    app.finish().await;
}

#[tokio::test]
async fn only_a_live_hold_can_be_amended() {
    let (app, lapsed) = shop(json!({"sale": "drop"})).await;
    let (bought, cancelled) = (app.order(buy("43")).await, app.order(hold("43")).await);
    app.send(act(&cancelled, "cancel")).await.expect(200);
    app.run_out(&lapsed).await;

    for (id, code) in
        [(lapsed, "hold_expired"), (bought, "order_confirmed"), (cancelled, "order_cancelled")]
    {
        app.send(amend(&id, &[("44", 1)])).await.refused(409, code);
    }
    app.finish().await;
}

#[tokio::test]
async fn a_cart_shrinks_during_a_pause_but_takes_nothing_new() {
    let (app, id) = shop(json!({"sale": "drop"})).await;
    app.patch("/sales/drop", json!({"paused": true})).await.expect(200);

    app.send(amend(&id, &[("42", 3)])).await.refused(409, "sale_paused");
    app.send(amend(&id, &[("43", 1)])).await.refused(409, "sale_paused");
    app.send(amend(&id, &[("42", 1)])).await.expect(200);
    app.finish().await;
}

#[tokio::test]
async fn the_limit_judges_the_result_and_follows_it() {
    let (app, id) = shop(json!({"sale": "drop", "per_buyer_limit": 2})).await;
    let another = buy("44").with("buyer", "ann");

    app.send(amend(&id, &[("43", 2)])).await.expect(200);
    let over = app.send(amend(&id, &[("43", 2), ("44", 1)])).await;
    over.refused(409, "buyer_limit_reached");
    assert_eq!(over.fields(&["limit", "requested", "remaining"]), json!([2, 3, 2]));
    app.send(another.clone()).await.refused(409, "buyer_limit_reached");

    app.send(amend(&id, &[("43", 1)])).await.expect(200);
    app.order(another).await;
    app.finish().await;
}

#[tokio::test]
async fn its_own_key_and_the_purchases_both_replay() {
    let (app, id) = shop(json!({"sale": "drop"})).await;
    let purchase = |sku| hold(sku).with("quantity", 2).with("buyer", "ann").key("cart");
    let (unchanged, first) =
        (amend(&id, &[("42", 2)]).key("same"), amend(&id, &[("43", 2)]).key("cart"));
    for request in [unchanged.clone(), first.clone(), amend(&id, &[("44", 2)])] {
        app.send(request).await.expect(200);
    }

    for (retry, status) in [(unchanged, 200), (first, 200), (purchase("42"), 201)] {
        let answer = app.send(retry).await;
        assert_eq!(answer.expect(status).header("idempotent-replayed"), Some("true"));
        assert_eq!((answer.id(), column(&answer["items"], "sku")), (id.clone(), vec!["44".into()]));
    }
    app.send(purchase("44")).await.refused(422, "idempotency_key_reused");
    app.send(amend(&id, &[("42", 1)]).key("cart")).await.refused(422, "idempotency_key_reused");
    app.finish().await;
}

#[tokio::test]
async fn each_event_says_what_was_true_then() {
    let (app, id) = shop(json!({"sale": "drop"})).await;
    app.send(act(&id, "extend").with("hold_seconds", 900)).await.expect(200);
    for items in [("43", 1), ("43", 1), ("44", 3)] {
        app.send(amend(&id, &[items])).await.expect(200);
    }
    app.lapse(&id).await;
    app.send(act(&id, "confirm").with("reacquire", true)).await.expect(200);

    for (kind, line) in [
        ("held", ("42", 2)),
        ("extended", ("42", 2)),
        ("expired", ("44", 3)),
        ("confirmed", ("44", 3)),
    ] {
        assert_eq!(
            app.events(&format!("order.{kind}")).await[0]["items"],
            lines(&[line]),
            "{kind}"
        );
    }
    let steps = app.events("order.amended").await;
    let steps = Vec::from_iter(steps.iter().map(|it| [&it["previous_items"], &it["items"]]));
    let [first, second, third] = [("42", 2), ("43", 1), ("44", 3)].map(|line| lines(&[line]));
    assert_eq!(steps, [[&first, &second], [&second, &third]]);
    assert!(app.get("/metrics").await.text.contains(r#"events_total{type="order.amended"}"#));
    app.finish().await;
}

#[tokio::test]
async fn lookups_by_sku_and_sale_follow_it_page_by_page() {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop"}), &["shoe"], 10).await;
    app.create_sku("sock", 10).await;
    // One commit, so the amended order falls between the ids of one row of the index.
    let orders =
        ["shoe", "sock"].repeat(4).into_iter().map(|sku| json!({"sku": sku, "hold_seconds": 600}));
    app.post("/orders/batch", json!({"orders": Vec::from_iter(orders)})).await.expect(200);
    let found = async |filter: &str| {
        let pages = app.pages(&format!("/orders?{filter}&limit=1")).await;
        Vec::from_iter(pages.iter().flat_map(|page| column(&page["orders"], "id")))
    };
    let (mut shoes, socks) = (found("sku=shoe").await, found("sku=sock").await);

    for id in socks.iter().chain(&shoes[..1]) {
        app.send(amend(id, &[("shoe", 2 - i64::from(socks.contains(id)))])).await.expect(200);
    }
    let left = shoes.pop().unwrap();
    app.send(amend(&left, &[("sock", 1)])).await.expect(200);

    shoes.extend(socks);
    shoes.sort();
    assert_eq!([found("sku=shoe").await, found("sale=drop").await], [shoes.clone(), shoes]);
    assert_eq!(found("sku=sock").await, [left]);
    app.finish().await;
}
