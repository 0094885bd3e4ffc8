//! A buyer's browser holds units, and the shop takes the payment.

use super::*;

#[tokio::test]
async fn a_buyer_holds_changes_size_and_is_handed_to_the_checkout() {
    let app = open_drop(with_passes().instances(2)).await;
    let ann = app.browser_of("ann");
    let other_device = app.at(1).browser_of("ann");

    let hold = ann.send(buy("small")).await;
    let id = hold.expect(201).id();
    assert_eq!(json!([hold["status"], hold["buyer"]]), json!(["held", "ann"]));
    assert_eq!((moment(&hold["expires_at"]) - moment(&hold["created_at"])).whole_seconds(), 600);

    let mut amended = ann.send(resize(&id, "large")).await.expect(200).body.clone();
    assert_eq!(ann.get(&format!("/orders/{id}")).await.body, amended);
    let me = other_device.get("/me").await;
    amended["in_payment"] = false.into();
    assert_eq!(me["holds"], json!([amended]));
    assert_eq!(json!([me["role"], me["buyer"], me["sale"]]), json!(["pass", "ann", "drop"]));
    assert_eq!(json!([me["units"], me["remaining"]]), json!([1, 1]));

    app.send(act(&id, "extend").with("hold_seconds", 900)).await.expect(200);
    assert_eq!(ann.get("/me").await["holds"][0]["in_payment"], true);
    for request in [resize(&id, "small"), act(&id, "cancel")] {
        ann.send(request).await.refused(409, "order_in_payment");
    }

    app.send(act(&id, "confirm")).await.expect(200);
    let me = ann.get("/me").await;
    assert_eq!(json!([me["holds"], me["units"]]), json!([[], 1]));
    assert_eq!(ann.get(&format!("/orders/{id}")).await["status"], "confirmed");
    assert_eq!(app.counts("large").await, [4, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn a_buyer_holds_no_more_than_the_limit_and_may_give_a_hold_up() {
    let app = open_drop(with_passes()).await;
    let ann = app.browser_of("ann");

    let answers =
        app.stampede(6, buy("small").bearer(&sign(&claims("ann", "drop"), PASS_SECRET))).await;
    answers.expect(&[("201", 2), ("409 buyer_limit_reached", 4)]);
    let me = ann.get("/me").await;
    assert_eq!(column(&me["holds"], "id"), Vec::from_iter(answers.ids()));
    assert_eq!(me["remaining"], 0);

    ann.send(act(me["holds"][0]["id"].as_str().unwrap(), "cancel")).await.expect(200);
    assert_eq!(ann.get("/me").await["remaining"], 1);
    assert_eq!(app.counts("small").await, [4, 1, 0]);
    app.finish().await;
}

#[tokio::test]
async fn a_sale_takes_passes_only_with_a_limit_and_a_holds_length() {
    let app = open_drop(with_passes()).await;
    app.add_waitlist().await;
    let ann = app.browser_of("ann");

    for rule in ["per_buyer_limit", "hold_seconds"] {
        app.patch("/sales/drop", json!({rule: null})).await.expect(200);
        for request in [buy("small"), join("drop", "small")] {
            ann.send(request).await.refused(403, "forbidden").names(rule);
        }
        app.patch("/sales/drop", json!({rule: drop_sale()[rule]})).await.expect(200);
    }

    ann.order(buy("small")).await;
    app.with_claims(&claims("ann", "unmade")).get("/me").await.refused(404, "unknown_sale");
    app.finish().await;
}

#[tokio::test]
async fn only_a_pass_that_says_so_buys_in_the_presale() {
    let app = open_drop(with_passes()).await;
    let window = json!({"presale_starts_at": from_now(-60), "starts_at": from_now(3000)});
    app.patch("/sales/drop", window).await.expect(200);
    let mut members = claims("ann", "drop");
    members["presale"] = true.into();

    app.browser_of("bob").send(buy("small")).await.refused(409, "sale_not_started");
    assert_eq!(app.with_claims(&members).send(buy("small")).await.expect(201)["presale"], true);
    app.finish().await;
}

#[tokio::test]
async fn a_buyers_keys_meet_neither_another_buyers_nor_the_shops() {
    let app = open_drop(with_passes()).await;
    let keyed = || buy("small").key("cart");
    let shops = keyed().with("buyer", "ann").with("hold_seconds", 600);
    let callers = [
        (app.at(0).clone(), shops),
        (app.browser_of("ann"), keyed()),
        (app.browser_of("bob"), keyed()),
    ];

    for (caller, purchase) in callers {
        let first = caller.send(purchase.clone()).await;
        assert_eq!(first.expect(201).header("idempotent-replayed"), None);
        let retry = caller.send(purchase).await;
        assert_eq!(retry.header("idempotent-replayed"), Some("true"));
        assert_eq!(retry.body, first.body);
        caller.send(buy("large").key("cart")).await.refused(422, "idempotency_key_reused");

        for replayed in [None, Some("true")] {
            let amended = caller.send(resize(&first.id(), "large").key("size")).await;
            assert_eq!(amended.expect(200).header("idempotent-replayed"), replayed);
        }
    }

    assert_eq!(app.counts("large").await, [2, 3, 0]);
    app.finish().await;
}

#[tokio::test]
async fn a_retry_replays_after_payment_has_begun_or_the_sale_has_stopped_taking_passes() {
    let app = open_drop(with_passes()).await;
    let ann = app.browser_of("ann");
    let id = ann.order(buy("small").key("cart")).await;
    ann.send(resize(&id, "large").key("size")).await.expect(200);

    // Shorter than the hold has left, so it only marks the start of the payment.
    app.send(act(&id, "extend").with("hold_seconds", 5)).await.expect(200);
    ann.send(act(&id, "cancel")).await.refused(409, "order_in_payment");
    app.patch("/sales/drop", json!({"hold_seconds": null})).await.expect(200);

    for retry in [buy("small").key("cart"), resize(&id, "large").key("size")] {
        assert_eq!(ann.send(retry).await.header("idempotent-replayed"), Some("true"));
    }
    app.finish().await;
}

#[tokio::test]
async fn the_limit_also_bounds_the_extras_that_it_does_not_count() {
    let app = open_drop(with_passes()).await;
    app.create_sku_with(json!({"sku": "laces", "stock": 50, "sale": "drop", "counts_as": 0})).await;
    let ann = app.browser_of("ann");

    for lines in [&[("laces", 1)][..], &[("small", 1), ("laces", 2)]] {
        ann.send(cart(lines)).await.refused(403, "forbidden").names("extra");
    }
    let id = ann.order(cart(&[("small", 2), ("laces", 2)])).await;
    ann.send(amend(&id, &[("small", 1), ("laces", 2)])).await.refused(403, "forbidden");

    assert_eq!(app.counts("laces").await, [48, 2, 0]);
    app.finish().await;
}
