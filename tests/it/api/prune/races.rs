//! A return meets the prune of its order. Either may win, and the books balance.

use super::*;
use crate::service::rig::{LONG_LEASE, left_open, proxied, stall};

/// Stops a prune between its reads and its delete, for as long as somebody has lock 1.
const PAUSE_BEFORE_DELETE: &str = "
    CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$
    BEGIN
        PERFORM pg_advisory_xact_lock(1);
        RETURN NULL;
    END $$;
    CREATE TRIGGER pause BEFORE DELETE ON orders EXECUTE FUNCTION pause()";

#[tokio::test]
async fn a_return_that_was_decided_before_the_prune_and_commits_after_it_is_refused() {
    let (app, proxy) = proxied(|_, settings| settings.lock_lease = LONG_LEASE).await;
    app.create_sku("sneaker", 5).await;
    let id = app.order(buy("sneaker")).await;
    app.age().await;
    let (commit, answer) = stall(&proxy, &app, act(&id, "returns")).await;

    assert_eq!(app.prune().await.orders, 1);
    commit.release();

    answer.await.unwrap().refused(404, "unknown_order");
    assert_eq!(app.counts("sneaker").await, [4, 0, 1]);
    app.finish().await;
}

#[tokio::test]
async fn a_return_that_commits_after_the_prune_has_read_its_order_keeps_it() {
    let app = TestApp::start().await;
    app.create_sku("sneaker", 5).await;
    let id = app.order(buy("sneaker")).await;
    app.order(buy("sneaker")).await;
    let events = app.age().await;
    sql(&app, PAUSE_BEFORE_DELETE).await.unwrap();
    let pause = left_open(&app, "SELECT pg_advisory_xact_lock(1)").await;
    let pruning = tokio::spawn(app.pruning().output());
    app.until_one_awaits_an_advisory_lock().await;

    app.send(act(&id, "returns")).await.expect(200);
    pause.rollback().await.unwrap();

    let pruned = Pruned::of(&pruning.await.unwrap().unwrap());
    assert_eq!(pruned, Pruned { orders: 1, events, ..Pruned::default() });
    app.get(&format!("/orders/{id}")).await.expect(200);
    assert_eq!(app.counts("sneaker").await, [4, 0, 1]);
    app.finish().await;
}
