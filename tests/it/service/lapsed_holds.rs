//! A hold whose time is up refuses nobody, however far behind the sweeper is.

use flashstock::internals::LockKey;
use serde_json::json;

use super::rig::*;
use crate::support::*;

const RUN_OUT: &str = "UPDATE orders SET expires_at = now() WHERE expires_at > now()";

/// Two instances, of which neither can sweep.
async fn unswept() -> TestApp {
    let app = TestApp::builder().instances(2).start().await;
    take_lock(&app, "flashstock", LockKey::Sweeper).await;
    app
}

/// Stores `count` holds of one unit, which lapsed `ago`.
fn backlog(sku: &str, count: u32, ago: &str) -> String {
    format!(
        "INSERT INTO orders (id, created_at, expires_at, status, hold_seconds, skus, quantities)
         SELECT gen_random_uuid(), now() - interval '1 hour', now() - interval '{ago}', 'held', 1,
                '{{{sku}}}', '{{1}}'
         FROM generate_series(1, {count});
         UPDATE stock SET stock = stock - {count}, held = held + {count} WHERE sku = '{sku}';"
    )
}

#[tokio::test]
async fn the_last_unit_sells_as_soon_as_its_hold_has_lapsed() {
    let app = unswept().await;
    app.create_sku("sneaker", 1).await;
    let id = app.order(hold("sneaker")).await;
    app.at(1).send(buy("sneaker")).await.refused(409, "insufficient_stock");

    sql(&app, RUN_OUT).await.unwrap();

    app.stampede(10, buy("sneaker")).await.expect(&[("201", 1), ("409 insufficient_stock", 9)]);
    app.send(act(&id, "confirm")).await.refused(409, "hold_expired");
    assert_eq!(app.counts("sneaker").await, [0, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn a_lapsed_hold_leaves_room_under_the_limit_for_any_sku_on_any_instance() {
    let app = unswept().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 1}), &["small", "large"], 5).await;
    let ann = |sku| hold(sku).with("buyer", "ann");
    app.order(ann("small")).await;

    for (instance, sku) in [(0, "small"), (1, "large")] {
        app.at(instance).send(ann(sku)).await.refused(409, "buyer_limit_reached");
        sql(&app, RUN_OUT).await.unwrap();
        app.at(instance).order(ann(sku)).await;
    }

    assert_eq!([app.counts("small").await, app.counts("large").await], [[5, 0, 0], [4, 1, 0]]);
    app.finish().await;
}

#[tokio::test]
async fn a_late_payment_takes_its_unit_back_from_a_lapsed_hold() {
    let app = unswept().await;
    app.create_sku("sneaker", 1).await;
    let first = app.order(hold("sneaker")).await;
    sql(&app, RUN_OUT).await.unwrap();
    app.order(hold("sneaker")).await;
    sql(&app, RUN_OUT).await.unwrap();

    app.at(1).send(act(&first, "confirm").with("reacquire", true)).await.expect(200);

    assert_eq!(app.counts("sneaker").await, [0, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn no_buyer_waits_for_a_backlog_of_lapsed_holds() {
    let app = unswept().await;
    app.create_sku("sock", 50_000).await;
    app.create_sku("sneaker", 1).await;
    app.order(hold("sneaker")).await;
    sql(&app, &(backlog("sock", 50_000, "1 s") + RUN_OUT)).await.unwrap();

    app.order(buy("sneaker")).await;
    assert_eq!(app.counts("sock").await, [0, 50_000, 0]);

    app.order(buy("sock")).await;
    let [_, held, _] = app.counts("sock").await;
    assert!(held > 49_000, "one purchase expired all but {held}");
    app.finish().await;
}

#[tokio::test]
async fn holds_on_a_locked_sku_hide_no_other_from_the_sweeper() {
    // The sweeper takes 16 at a time.
    let app = TestApp::builder().settings(|_, it| it.queue_others = 64).start().await;
    app.create_sku("locked", 48).await;
    app.create_sku("free", 3).await;
    let holds = [
        backlog("free", 1, "-1 min"),
        backlog("locked", 24, "-2 min"),
        backlog("free", 1, "-3 min"),
        backlog("locked", 24, "-4 min"),
        backlog("free", 1, "-5 min"),
    ];
    sql(&app, &holds.concat()).await.unwrap();
    let psql = left_open(&app, "SELECT FROM stock WHERE sku = 'locked' FOR UPDATE").await;

    sql(&app, "UPDATE orders SET expires_at = expires_at - interval '10 min'").await.unwrap();

    until("the others are swept", async || app.counts("free").await == [3, 0, 0]).await;
    assert_eq!(app.counts("locked").await, [0, 48, 0]);
    psql.rollback().await.unwrap();
    until("all are swept", async || app.counts("locked").await == [48, 0, 0]).await;
    app.finish().await;
}

#[tokio::test]
async fn a_refusal_by_a_limit_does_not_wait_for_a_lapsed_hold_outside_that_sale() {
    let app = unswept().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 1}), &["sneaker"], 5).await;
    app.create_sku("locked", 1).await;
    app.order(buy("sneaker").with("buyer", "ann")).await;
    app.order(hold("locked").with("buyer", "ann")).await;
    sql(&app, RUN_OUT).await.unwrap();
    let psql = left_open(&app, "SELECT FROM stock WHERE sku = 'locked' FOR UPDATE").await;

    app.send(buy("sneaker").with("buyer", "ann")).await.refused(409, "buyer_limit_reached");

    psql.rollback().await.unwrap();
    app.finish().await;
}
