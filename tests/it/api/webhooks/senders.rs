//! Several instances, and one endpoint.

use std::time::Duration;

use super::*;

async fn pair(shop: &Receiver, lease: Duration) -> TestApp {
    let endpoint = shop.endpoint("shop");
    let settings =
        move |_, it: &mut Settings| (it.webhooks, it.lock_lease) = (vec![endpoint.clone()], lease);
    TestApp::builder().instances(2).settings(settings).start().await
}

#[tokio::test]
async fn only_one_sends() {
    let mut shop = Receiver::start().await;
    let app = pair(&shop, LONG_LEASE).await;
    app.create_sku("hat", 100).await;

    let mut events = Vec::new();
    for _ in 0..10 {
        let delivery = shop.next().await;
        app.stampede(10, buy("hat")).await.expect(&[("201", 10)]);
        assert!(shop.has_nothing(), "a second delivery is under way");
        events.extend(delivery.answer(()).events());
    }

    events.extend(shop.take(101 - events.len()).await);
    assert_eq!(events, app.feed().await);
    app.finish().await;
}

#[tokio::test]
async fn another_takes_over_from_one_that_dies_and_repeats_its_delivery() {
    let mut shop = Receiver::start().await;
    let mut app = pair(&shop, Duration::from_secs(2)).await;
    app.stop(1).await;
    app.create_sku("hat", 9).await;
    let cut_off = shop.next().await;
    app.restart(1).await;
    app.at(1).order(buy("hat")).await;

    app.kill(0).await;

    let repeat = shop.next().await.answer(());
    assert_eq!((repeat.id(), &repeat.body), (cut_off.id(), &cut_off.body));
    while shop.next().await.answer(()).events()[0]["type"] != "order.confirmed" {}
    app.finish().await;
}
