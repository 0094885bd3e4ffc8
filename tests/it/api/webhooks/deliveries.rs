//! What an endpoint is sent.

use super::*;

#[tokio::test]
async fn a_delivery_is_signed_and_has_the_feeds_events_in_order() {
    let (app, mut shop) = with_receiver().await;
    app.create_sku("运动鞋", 2000).await;
    let first = shop.next().await.answer(());
    let created = &app.feed().await[0];
    assert_eq!(
        first.json(),
        json!({"type": "events", "timestamp": created["at"], "data": [created]})
    );
    assert_eq!(first.headers["content-type"], "application/json");

    let orders =
        vec![json!({"sku": "运动鞋", "buyer": "zoë", "reference": "r".repeat(128)}); 1000];
    app.post("/orders/batch", json!({"orders": orders})).await.expect(200);
    app.lapse(&app.order(hold("运动鞋")).await).await;

    let (mut events, mut deliveries) = (first.events(), 0);
    while events.len() < 1003 {
        let delivery = shop.next().await.answer(());
        assert!(delivery.body.len() < 100_000, "{} bytes", delivery.body.len());
        events.extend(delivery.events());
        deliveries += 1;
    }
    assert!(deliveries < 10, "{deliveries} deliveries");
    assert_eq!(events, app.feed().await);
    let shown = app.webhook_with("shop", "after", json!("1003")).await;
    assert_eq!(
        json!([shown["lag_events"], shown["lag_seconds"], shown["last_error"]]),
        json!([0, 0.0, null])
    );
    app.finish().await;
}

#[tokio::test]
async fn an_event_that_is_larger_than_a_delivery_goes_alone() {
    let mut shop = Receiver::start().await;
    let app = sending_to(vec![shop.endpoint("shop")], |it| it.webhook_body_kb = 1).await;
    app.create_sku("hat", 1).await;
    app.send(adjust("hat", json!({"delta": 1, "reason": "é".repeat(1000)}))).await.expect(200);
    app.order(buy("hat")).await;

    for event in app.feed().await {
        assert_eq!(shop.next().await.answer(()).events(), [event]);
    }
    app.finish().await;
}

#[tokio::test]
async fn while_a_secret_is_rotated_both_verify() {
    const NEW: &str = "whsec_dGhlIG5leHQgc2VjcmV0LCBmb3IgdGhlIHRlc3RzIG9ubHk=";
    let mut shop = Receiver::start().await;
    let app =
        sending_to(vec![shop.endpoint("shop")], |it| it.webhooks[0].secrets.push(NEW.into())).await;
    app.create_sku("hat", 1).await;

    let delivery = shop.next().await;

    assert!(delivery.is_signed_with(NEW));
    assert!(!delivery.is_signed_with(&NEW.replace("dGhl", "VGhl")));
    app.finish().await;
}

#[tokio::test]
async fn an_endpoint_gets_only_its_types_and_passes_the_rest() {
    let mut shop = Receiver::start().await;
    let types = Some(vec!["order.expired".into(), "stock.*".into()]);
    let app = sending_to(vec![WebhookSettings { types, ..shop.endpoint("shop") }], |_| {}).await;
    app.create_sku("hat", 2000).await;
    let orders = json!({"orders": vec![json!({"sku": "hat"}); 1000]});
    app.post("/orders/batch", orders).await.expect(200);
    app.lapse(&app.order(hold("hat")).await).await;
    app.send(adjust("hat", json!({"delta": 1}))).await.expect(200);
    app.order(buy("hat")).await;

    assert_eq!(column(&json!(shop.take(2).await), "type"), ["order.expired", "stock.adjusted"]);

    let shown = app.webhook_with("shop", "after", json!("1005")).await;
    assert_eq!(shown["types"], json!(["stock.adjusted", "order.expired"]));
    assert!(shop.has_nothing());
    app.finish().await;
}

#[tokio::test]
async fn a_new_endpoint_starts_at_the_end_and_a_seek_replays_under_new_ids() {
    let (before, mut shop) = (TestApp::start().await, Receiver::start().await);
    before.create_sku("hat", 9).await;
    let endpoint = shop.endpoint("shop");
    let builder = TestApp::builder().keys().database_url(before.database_url());
    let app = builder
        .settings(move |_, it| (it.webhooks, it.lock_lease) = (vec![endpoint.clone()], LONG_LEASE))
        .start()
        .await;
    let cursor = app.get("/events").await["cursor"].clone();
    before.order(buy("hat")).await;
    let first = shop.next().await.answer(());
    assert_eq!(column(&json!(first.events()), "id"), ["2"]);

    let moved = app.send(seek("shop", cursor)).await;

    assert!(moved.expect(200)["moved_by"].as_str().unwrap().starts_with("admin:"));
    let replay = shop.next().await.answer(());
    assert_eq!(replay.events()[0], first.events()[0]);
    assert_ne!(replay.id(), first.id());
    app.send(seek("shop", 0)).await.expect(200);
    while shop.next().await.answer(()).events()[0]["id"] != "1" {}

    app.send(seek("shop", "99")).await.refused(422, "invalid_request").names("past the newest");
    app.send(seek("shop", "1-f")).await.refused(422, "invalid_request").names("restore");
    app.send(seek("shop", -1)).await.refused(422, "invalid_request").names("after");
    app.send(seek("other", 0)).await.refused(404, "unknown_webhook");
    assert_eq!(before.get("/webhooks").await["webhooks"], json!([]));
    app.finish().await;
}

#[tokio::test]
async fn a_retry_after_an_erasure_names_nobody_and_has_another_id() {
    let (app, mut shop) = with_receiver().await;
    app.create_sku("hat", 1).await;
    shop.take(1).await;
    app.order(buy("hat").with("buyer", "ann").with("reference", "anns-cart")).await;
    let first = shop.next().await;

    app.post("/buyers/ann/erase", json!({})).await.expect(200);
    let first = first.answer(StatusCode::BAD_GATEWAY);

    let (retry, mut expected) = (shop.next().await, first.events());
    (expected[0]["buyer"], expected[0]["reference"]) = (Value::Null, Value::Null);
    assert_eq!(retry.events(), expected);
    assert_ne!(retry.id(), first.id());
    app.finish().await;
}
