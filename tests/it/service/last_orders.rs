//! An order that came in time and is still committing when its sale ends. Its retry reaches an
//! instance that does not share its lock, as after Redis is flushed.

use std::time::Duration;

use flashstock::internals::local::Proxy;
use serde_json::json;

use super::rig::*;
use crate::support::*;

/// As if the clock had reached the end: no version moves.
const END: &str = "UPDATE sales SET ends_at = now()";

/// The second instance soon stops waiting for a commit that the first may still make.
async fn shop() -> (TestApp, Proxy) {
    let (app, proxy) = proxied(|index, settings| {
        settings.redis_prefix = format!("holder-{index}");
        settings.lock_lease = [LONG_LEASE, Duration::from_millis(500)][index];
    })
    .await;
    app.open_sale(json!({"sale": "drop"}), &["sneaker"], 5).await;
    (app, proxy)
}

#[tokio::test]
async fn once_the_retry_is_told_that_the_sale_ended_the_order_cannot_land() {
    let (app, proxy) = shop().await;
    let (gate, first) = stall(&proxy, &app, buy("sneaker").key("k")).await;
    sql(&app, END).await.unwrap();

    app.at(1).send(buy("sneaker").key("k")).await.refused(409, "sale_ended");
    gate.release();

    first.await.unwrap().refused(409, "sale_ended");
    assert_eq!(app.counts("sneaker").await, [5, 0, 0]);
    app.finish().await;
}

#[tokio::test]
async fn the_retry_gets_an_order_that_was_held_up_after_it_passed_the_fence() {
    let (app, _proxy) = shop().await;
    // Stands in for a slow disk or standby.
    let brake = "
        CREATE TABLE brake AS SELECT 1;
        CREATE FUNCTION brake() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            WHILE EXISTS (SELECT FROM brake) LOOP PERFORM pg_sleep(0.01); END LOOP;
            RETURN NULL;
        END $$;
        CREATE TRIGGER brake AFTER INSERT ON events EXECUTE FUNCTION brake()";
    sql(&app, brake).await.unwrap();
    let first = start(&app, buy("sneaker").key("k"));
    let braking = "SELECT count(*) FROM pg_stat_activity
                   WHERE datname = current_database() AND wait_event = 'PgSleep'";
    until("the commit is held up", async || count(&app, braking).await == 1).await;
    sql(&app, END).await.unwrap();

    let retry = start(app.at(1), buy("sneaker").key("k"));
    let sealing = "SELECT count(*) FROM pg_stat_activity
                   WHERE datname = current_database() AND wait_event = 'advisory'";
    until("it is answered, or waits for that commit", async || {
        retry.is_finished() || count(&app, sealing).await > 0
    })
    .await;
    sql(&app, "DELETE FROM brake").await.unwrap();

    assert_eq!(retry.await.unwrap().expect(201).id(), first.await.unwrap().id());
    app.finish().await;
}
