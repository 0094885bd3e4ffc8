//! Postgres's clock steps back 30 s, as it may in a failover, and the books' times do not.

use std::time::Duration;

use flashstock::internals::Settings;
use serde_json::json;
use sqlx::{Connection, PgConnection};

use super::rig::{count, hold, sql};
use crate::{
    api::steps::{from_now, moment},
    servers,
    support::*,
};

/// With `pg_catalog` last on the path, these take the place of Postgres's own.
const MOVABLE_CLOCK: &str = "
CREATE TABLE clock AS SELECT interval '0' AS behind;
CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql
    AS 'SELECT pg_catalog.clock_timestamp() - behind FROM clock';
CREATE FUNCTION public.now() RETURNS timestamptz LANGUAGE sql STABLE
    AS 'SELECT pg_catalog.now() - behind FROM clock';
DO $$ BEGIN
    EXECUTE format('ALTER DATABASE %I SET search_path = public, pg_catalog', current_database());
END $$";

const STEP_BACK: &str = "UPDATE clock SET behind = '30 s'";

async fn pair(change: impl Fn(usize, &mut Settings) + Send + Sync + 'static) -> TestApp {
    let url = servers::database().await;
    let mut psql = PgConnection::connect(&url).await.unwrap();
    sqlx::raw_sql(MOVABLE_CLOCK).execute(&mut psql).await.unwrap();
    TestApp::builder().instances(2).database_url(&url).settings(change).start().await
}

#[tokio::test]
async fn a_sale_that_has_ended_stays_so_on_every_instance_running_or_not() {
    for is_running in [true, false] {
        let mut app = pair(|_, _| {}).await;
        app.open_sale(json!({"sale": "drop"}), &["hat"], 9).await;
        app.patch("/sales/drop", json!({"ends_at": from_now(0)})).await.expect(200);
        app.send(buy("hat")).await.refused(409, "sale_ended");

        if is_running {
            sql(&app, STEP_BACK).await.unwrap();
        } else {
            app.stop(0).await;
            app.stop(1).await;
            sql(&app, STEP_BACK).await.unwrap();
            app.restart(1).await;
            app.restart(0).await;
        }

        for instance in [app.at(1), app.at(0)] {
            instance.send(buy("hat")).await.refused(409, "sale_ended");
            assert_eq!(instance.get("/stock/hat").await["state"], "ended");
            assert_eq!(instance.get("/sales?ended=true").await["sales"][0]["sale"], "drop");
        }
        app.finish().await;
    }
}

#[tokio::test]
async fn a_payment_follows_its_order_and_a_new_rule_follows_the_orders_before_it() {
    let app = pair(|_, _| {}).await;
    app.open_sale(json!({"sale": "drop"}), &["hat"], 9).await;
    let id = app.order(hold("hat").with("quantity", 3).with("buyer", "ann")).await;

    sql(&app, STEP_BACK).await.unwrap();

    let paid = app.at(1).send(act(&id, "confirm")).await;
    assert!(moment(&paid["confirmed_at"]) > moment(&paid["created_at"]), "{}", paid.text);
    let since = encode(paid["created_at"].as_str().unwrap());
    assert_eq!(app.get(&format!("/orders?confirmed_from={since}")).await["orders"][0]["id"], id);
    app.patch("/sales/drop", json!({"per_buyer_limit": 1, "per_order_limit": 1})).await.expect(200);
    app.order(hold("hat").with("buyer", "bob").with("hold_seconds", 1)).await;
    until("a hold still lapses", async || app.counts("hat").await == [6, 0, 3]).await;
    let feed = app.get("/events").await["events"].clone();
    let times = Vec::from_iter(feed.as_array().unwrap().iter().map(|event| moment(&event["at"])));
    assert!(times.is_sorted(), "{times:?}");
    app.finish().await;
}

#[tokio::test]
async fn a_webhook_is_taken_over_without_waiting_out_the_step() {
    let mut shop = Receiver::start().await;
    let endpoint = shop.endpoint("shop");
    let mut app = pair(move |_, settings| {
        settings.webhooks = vec![endpoint.clone()];
        settings.lock_lease = Duration::from_secs(2);
    })
    .await;
    app.stop(1).await;
    app.create_sku("hat", 9).await;
    let cut_off = shop.next().await;
    app.kill(0).await;

    // Longer than any test waits.
    sql(&app, "UPDATE clock SET behind = '30 min'").await.unwrap();
    app.restart(1).await;

    assert_eq!(shop.next().await.answer(()).id(), cut_off.id());
}

#[tokio::test]
async fn a_clock_that_was_a_day_ahead_is_followed_back() {
    let app = pair(|_, _| {}).await;
    app.create_sku("hat", 9).await;

    sql(&app, "UPDATE clock SET behind = '1 day'").await.unwrap();

    app.order(buy("hat")).await;
    assert_eq!(count(&app, "SELECT count(*) FROM orders WHERE created_at <= now()").await, 1);
    app.finish().await;
}
