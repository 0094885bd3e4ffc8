//! What somebody else has locked in Postgres stalls only the changes that need it.

use serde_json::json;

use super::rig::*;
use crate::support::*;

async fn shop() -> TestApp {
    let app = TestApp::start().await;
    app.open_sale(json!({"sale": "drop", "per_buyer_limit": 5}), &["sneaker"], 10).await;
    app.open_sale(json!({"sale": "other", "per_buyer_limit": 5}), &["cap"], 10).await;
    app
}

fn ann_buys(sku: &str) -> Request {
    buy(sku).with("buyer", "ann")
}

fn restock(sku: &str) -> Request {
    post(&format!("/skus/{sku}/adjustments"), json!({"delta": 1}))
}

/// While `lock` is held, `blocked` waits and `bystander` does not. Then `blocked` succeeds too.
async fn only_one_waits(app: TestApp, lock: &str, blocked: Request, bystander: Request) {
    let psql = left_open(&app, lock).await;
    let waiting = start(&app, blocked);
    until_queued(&app, 1).await;

    // The first may pass before the other has met the lock.
    for _ in 0..3 {
        let answer = app.send(bystander.clone()).await;
        assert!(answer.status < 300, "{}", answer.text);
    }
    assert!(!waiting.is_finished());
    psql.rollback().await.unwrap();

    let answer = waiting.await.unwrap();
    assert!(answer.status < 300, "{}", answer.text);
    app.finish().await;
}

#[tokio::test]
async fn a_locked_stock_row_stalls_only_its_sku() {
    let lock = "SELECT FROM stock WHERE sku = 'sneaker' FOR UPDATE";
    only_one_waits(shop().await, lock, ann_buys("sneaker"), ann_buys("cap")).await;
}

#[tokio::test]
async fn a_locked_sale_stalls_only_that_sale() {
    let lock = "SELECT FROM sales WHERE sale = 'drop' FOR UPDATE";
    only_one_waits(shop().await, lock, ann_buys("sneaker"), ann_buys("cap")).await;
}

#[tokio::test]
async fn a_locked_sku_stalls_only_that_sku() {
    let lock = "SELECT FROM skus WHERE sku = 'sneaker' FOR UPDATE";
    only_one_waits(shop().await, lock, restock("sneaker"), restock("cap")).await;
}

#[tokio::test]
async fn a_locked_order_does_not_stall_its_sku() {
    let app = shop().await;
    let id = app.order(hold("sneaker").with("buyer", "ann")).await;
    only_one_waits(app, "SELECT FROM orders FOR UPDATE", act(&id, "confirm"), ann_buys("sneaker"))
        .await;
}

#[tokio::test]
async fn a_locked_total_stalls_only_its_buyer() {
    let app = shop().await;
    app.order(ann_buys("sneaker")).await;
    let (lock, bob) = ("SELECT FROM buyer_totals FOR UPDATE", buy("sneaker").with("buyer", "bob"));
    only_one_waits(app, lock, ann_buys("sneaker"), bob).await;
}

#[tokio::test]
async fn a_table_locked_against_writes_stalls_only_its_writers() {
    let lock = "LOCK adjustments IN SHARE MODE";
    only_one_waits(shop().await, lock, restock("sneaker"), ann_buys("sneaker")).await;
}

#[tokio::test]
async fn a_table_locked_against_reads_stalls_only_its_readers() {
    let keyed = restock("sneaker").key("delivery");
    only_one_waits(shop().await, "LOCK receipts", keyed, ann_buys("sneaker")).await;
}

#[tokio::test]
async fn a_split_sku_sells_from_the_segments_that_are_not_locked() {
    let app = TestApp::start().await;
    app.create_sku_with(json!({"sku": "sneaker", "stock": 64 * 3, "segments": 64})).await;
    let psql = left_open(&app, "SELECT FROM stock WHERE segment <> 40 FOR UPDATE").await;

    app.stampede(3, buy("sneaker")).await.expect(&[("201", 3)]);

    psql.rollback().await.unwrap();
    app.finish().await;
}

#[tokio::test]
async fn a_replay_and_a_refusal_do_not_wait_for_a_locked_row() {
    let app = shop().await;
    let id = app.order(ann_buys("sneaker").key("k")).await;
    let psql = left_open(&app, "SELECT FROM stock FOR UPDATE").await;
    let waiting = start(&app, ann_buys("sneaker"));
    until_queued(&app, 1).await;

    // By the second time, the row is known to be locked.
    for _ in 0..2 {
        assert_eq!(app.order(ann_buys("sneaker").key("k")).await, id);
        app.send(ann_buys("sneaker").with("quantity", 6)).await.refused(409, "buyer_limit_reached");
    }

    psql.rollback().await.unwrap();
    waiting.await.unwrap().expect(201);
    app.finish().await;
}

#[tokio::test]
async fn a_crowd_for_a_locked_sku_leaves_room_in_the_queue() {
    let app = TestApp::builder().settings(|_, it| it.queue_purchases = 8).start().await;
    app.create_sku("sneaker", 100).await;
    app.create_sku("sock", 1).await;
    let psql = left_open(&app, "SELECT FROM stock WHERE sku = 'sneaker' FOR UPDATE").await;

    let crowd = start_many(&app, 20, buy("sneaker"));
    let answered = || crowd.iter().filter(|buyer| buyer.is_finished()).count();
    until("a quarter of the queue is free", async || answered() >= 14).await;
    app.order(buy("sock")).await;
    psql.rollback().await.unwrap();

    answers(crowd).await.expect(&[("201", 6), ("503 overloaded", 14)]);
    assert_eq!(app.counts("sneaker").await, [94, 0, 6]);
    app.finish().await;
}

#[tokio::test]
async fn a_hold_is_swept_while_its_amendment_waits_for_a_locked_sku() {
    let mut app = TestApp::builder().instances(2).start().await;
    app.create_sku("cap", 10).await;
    let id = app.order(hold("cap")).await;
    // Restocked elsewhere, so the amendment is first tried without locks. The last that the instance
    // sees of the hold is then what the failed commit would have made of it.
    app.create_sku("boot", 0).await;
    app.at(1).send(restock("boot")).await.expect(200);
    app.stop(1).await;
    let psql = left_open(&app, "SELECT FROM stock WHERE sku = 'boot' FOR UPDATE").await;
    let amendment = start(&app, act(&id, "amend").with("items", json!([{"sku": "boot"}])));
    let stalls = async || metric(&app, r#"flashstock_stalls_total{cause="row"}"#).await;
    until("the amendment has met the row", async || stalls().await > 0).await;

    sql(&app, "UPDATE orders SET expires_at = now()").await.unwrap();

    until("the hold is swept", async || app.counts("cap").await == [10, 0, 0]).await;
    psql.rollback().await.unwrap();
    amendment.await.unwrap().refused(409, "hold_expired");
    app.finish().await;
}
