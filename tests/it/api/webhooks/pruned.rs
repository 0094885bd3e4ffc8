//! A prune never passes an endpoint's place.

use super::*;
use crate::{
    api::prune::{Pruned, fails, succeeds},
    service::rig::{left_open, sql, start},
};

#[tokio::test]
async fn it_stops_at_an_endpoint_that_is_behind_which_then_misses_nothing() {
    let (app, mut shop) = with_receiver().await;
    app.create_sku("sneaker", 5).await;
    app.order(buy("sneaker")).await;
    shop.take(2).await;
    app.webhook_with("shop", "after", json!("2")).await;
    let unsent = app.order(buy("sneaker").with("buyer", "ann")).await;
    let delivery = shop.next().await;
    app.age().await;

    let output = succeeds(&mut app.pruning()).await;

    assert_eq!(Pruned::of(&output), Pruned { orders: 1, events: 2, ..Pruned::default() });
    assert!(String::from_utf8_lossy(&output.stderr).contains("webhook `shop`"), "{output:?}");
    delivery.answer(StatusCode::BAD_GATEWAY);
    assert_eq!(table(&shop.take(1).await, &["order_id", "buyer"]), json!([[unsent, "ann"]]));
    app.webhook_with("shop", "after", json!("3")).await;
    app.send(seek("shop", "1")).await.refused(410, "pruned");
    assert_eq!(app.prune().await, Pruned { orders: 1, events: 1, ..Pruned::default() });
    app.finish().await;
}

#[tokio::test]
async fn a_seek_to_events_that_are_just_being_pruned_is_refused() {
    let (app, mut shop) = with_receiver().await;
    app.create_sku("sneaker", 5).await;
    shop.take(1).await;
    app.webhook_with("shop", "after", json!("1")).await;
    let pruning = left_open(&app, "SELECT prune_part(NULL, 1, 1)").await;
    let sought = start(&app, seek("shop", "0"));
    app.until_one_awaits_an_advisory_lock().await;

    pruning.commit().await.unwrap();

    sought.await.unwrap().refused(410, "pruned");
    assert_eq!(app.get("/webhooks").await["webhooks"][0]["after"], "1");
    app.finish().await;
}

#[tokio::test]
async fn an_endpoint_can_be_forgotten_once_it_has_left_the_settings() {
    let app = TestApp::start().await;
    sql(&app, "INSERT INTO webhooks (name, after) VALUES ('default', 0)").await.unwrap();
    app.create_sku("sneaker", 5).await;
    app.age().await;
    let forgetting = |name: &str| {
        let mut command = app.pruning();
        command.args(["--forget-webhook", name]);
        command
    };
    let settings =
        [("FLASHSTOCK_WEBHOOK_URL", "http://127.0.0.1/"), ("FLASHSTOCK_WEBHOOK_SECRETS", SECRET)];

    assert!(fails(forgetting("default").envs(settings)).await.contains("still in the settings"));
    assert!(fails(&mut forgetting("other")).await.contains("no endpoint `other`"));
    assert_eq!(app.prune().await.events, 0);

    assert_eq!(Pruned::of(&succeeds(&mut forgetting("default")).await).events, 1);
    app.finish().await;
}
