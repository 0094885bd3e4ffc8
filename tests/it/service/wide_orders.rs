//! An order of 2,000 lines goes its own way, and a batch is bounded by the lines that it loads.

use flashstock::internals::local::{Gate, Proxy};
use serde_json::json;

use super::rig::*;
use crate::support::*;

/// One running instance, with `sock` and the SKUs `w1` to `w2000`, which have 10 units a segment.
async fn shop(segments: u8) -> (TestApp, Proxy) {
    let (mut app, proxy) = proxied(|_, settings| settings.lock_lease = LONG_LEASE).await;
    app.stop(1).await;
    let skus = format!(
        "INSERT INTO skus (sku, segments, supplied)
         SELECT 'w' || n, {segments}, 10 * {segments} FROM generate_series(1, 2000) n;
         INSERT INTO adjustments (sku, delta, at) SELECT sku, supplied, now() FROM skus;
         INSERT INTO stock (sku, segment, stock, held, sold, version)
         SELECT sku, generate_series(0, segments - 1), 10, 0, 0, 1 FROM skus"
    );
    sql(&app, &skus).await.unwrap();
    app.create_sku("sock", 100).await;
    (app, proxy)
}

fn wide_hold() -> Request {
    let items = Vec::from_iter((1..=2000).map(|n| json!({"sku": format!("w{n}")})));
    order(json!({"items": items, "hold_seconds": 600}))
}

async fn a_bystander_passes(app: &TestApp, mut gate: Gate) {
    gate.reached().await;
    app.order(buy("sock")).await;
}

#[tokio::test]
async fn a_bystander_passes_each_step_of_a_wide_order() {
    let (app, proxy) = shop(1).await;
    let step = async |request| {
        let (commit, wide) = stall(&proxy, &app, request).await;
        a_bystander_passes(&app, commit).await;
        wide.await.unwrap()
    };

    let id = step(wide_hold()).await.expect(201).id();
    step(act(&id, "confirm")).await.expect(200);
    assert_eq!(app.counts("w2000").await, [9, 0, 1]);
    step(act(&id, "returns")).await.expect(200);
    let id = app.order(wide_hold()).await;
    step(act(&id, "cancel")).await.expect(200);

    assert_eq!(app.counts("w2000").await, [10, 0, 0]);
    app.finish().await;
}

#[tokio::test]
async fn a_wide_hold_on_split_skus_expires_while_a_bystander_passes() {
    let (app, proxy) = shop(64).await;
    let mut load = proxy.hold_request(b"w1999");

    // As the first release stores it, with no version. Some lines lie on every segment.
    let lapsed = "
        UPDATE stock SET stock = 9, held = 1 WHERE segment = length(sku) AND sku LIKE 'w%' OR sku LIKE 'w_';
        INSERT INTO orders (id, created_at, expires_at, status, hold_seconds, skus, quantities)
        SELECT gen_random_uuid(), now() - interval '1 s', now(), 'held', 1, array_agg(sku), array_agg(held)
        FROM (SELECT sku, sum(held) AS held FROM stock WHERE held > 0 GROUP BY sku) lines";
    sql(&app, lapsed).await.unwrap();
    load.reached().await;
    app.order(buy("sock")).await;
    let commit = proxy.hold_request(COMMIT);
    load.release();
    a_bystander_passes(&app, commit).await;

    let expired =
        "SELECT count(*) FROM orders WHERE status = 'expired' AND cardinality(skus) = 2000";
    until("it has expired", async || count(&app, expired).await == 1).await;
    assert_eq!([app.counts("w1").await, app.counts("w2000").await], [[640, 0, 0]; 2]);
    app.finish().await;
}

#[tokio::test]
async fn wide_cancels_that_come_together_are_loaded_and_committed_apart() {
    let (app, proxy) = shop(1).await;
    let ids = app.stampede(6, wide_hold()).await.expect(&[("201", 6)]).ids();
    // They gather behind another command that has yet to find its order.
    let mut first_load = proxy.hold_request(b"flashstock:load");
    let ahead = start(&app, act(&uuid::Uuid::nil().to_string(), "cancel"));
    first_load.reached().await;
    let cancels = Vec::from_iter(ids.iter().map(|id| start(&app, act(id, "cancel"))));
    until_queued(&app, 7).await;

    let commit = proxy.hold_request(COMMIT);
    first_load.release();
    a_bystander_passes(&app, commit).await;

    ahead.await.unwrap().expect(404);
    answers(cancels).await.expect(&[("200", 6)]);
    let commits = "SELECT count(*) FROM events WHERE 'order_cancelled' = ANY (kinds)";
    assert_eq!(count(&app, commits).await, 6);
    let read = "SELECT cardinality(order_rows)::bigint
                FROM read_orders(ARRAY(SELECT id FROM orders WHERE status = 'cancelled'), 4096)";
    assert_eq!(count(&app, read).await, 2);
    app.finish().await;
}

/// Holds that were made with the keys 0 to `count`, and then amended to one line.
async fn shrunk_holds(app: &TestApp, count: usize) {
    for key in 0..count {
        let id = app.order(wide_hold().key(&key.to_string())).await;
        app.send(act(&id, "amend").with("items", json!([{"sku": "sock"}]))).await.expect(200);
    }
}

#[tokio::test]
async fn small_requests_with_the_keys_of_wide_orders_do_not_share_one_load() {
    let (app, _proxy) = shop(1).await;
    shrunk_holds(&app, 3).await;
    let batches = "flashstock_batch_commands_count";
    let served = Served::start(&app, &[]).await;
    let orders = Vec::from_iter((0..3).map(|key| json!({"sku": "sock", "idempotency_key": key})));

    let answer = served.client.post("/orders/batch", json!({"orders": orders})).await;

    for result in 0..3 {
        assert_eq!(answer["results"][result]["problem"]["code"], "idempotency_key_reused");
    }
    assert!(metric(&served.client, batches).await > 1);
    app.finish().await;
}

#[tokio::test]
async fn a_page_of_the_feed_is_cut_by_the_lines_that_it_shows() {
    let (app, _proxy) = shop(1).await;
    shrunk_holds(&app, 6).await;

    let page = app.get("/events").await;

    // Past the sock's creation, each event shows 2,000 lines.
    assert_eq!(page["events"].as_array().unwrap().len(), 11);
    app.finish().await;
}
