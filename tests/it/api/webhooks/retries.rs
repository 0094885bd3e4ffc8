//! An operator's retry.

use super::*;

#[tokio::test]
async fn it_sends_the_same_delivery_at_once_and_only_a_success_clears_the_failure() {
    let (app, mut shop) = with_receiver().await;
    let retry = || post("/webhooks/shop/retry", json!({}));
    app.create_sku("hat", 9).await;
    let gone = shop.next().await.answer(StatusCode::GONE);
    app.webhook_with("shop", "enabled", json!(false)).await;

    let retried = app.send(retry()).await;

    let fields = ["enabled", "failures", "delivered_at", "after"];
    assert_eq!(retried.expect(200).fields(&fields), json!([true, 1, null, "0"]));
    assert_eq!(shop.next().await.answer(()).id(), gone.id());
    let shown = app.webhook_with("shop", "after", json!("1")).await;
    assert!(shown["failures"] == 0 && shown["delivered_at"].is_string(), "{shown}");
    assert_eq!(app.send(retry()).await.expect(200)["after"], "1");
    app.post("/webhooks/other/retry", json!({})).await.refused(404, "unknown_webhook");
    app.finish().await;
}
