//! The service without its Redis.

use flashstock::internals::{
    LockKind, Settings,
    local::{Proxy, Redis},
};
use serde_json::{Value, json};

use super::{
    rig::calls,
    shop::{sell_out_through, took_postgres_leases, until_both_ready, until_ready},
};
use crate::{
    servers::{self, scratch},
    support::{TestApp, buy, until},
};

fn degraded() -> Value {
    json!({"status": "degraded", "lock": "redis", "active_lock": "postgres", "cache": "down"})
}

fn well() -> Value {
    json!({"status": "ok", "lock": "redis", "active_lock": "redis", "cache": "up"})
}

async fn two_instances_on(redis: &Redis) -> TestApp {
    let builder = TestApp::builder().instances(2).redis_url(&redis.url());
    builder.settings(|_, it| it.redis_timeout = Settings::default().redis_timeout).start().await
}

async fn buy_and_read(app: &TestApp, sku: &str) {
    app.create_sku(sku, 3).await;
    app.at(1).order(buy(sku)).await;
    assert_eq!(app.cached_stock(sku).await, 2);
}

async fn until_back_on(redis: &Redis, app: &TestApp) {
    until_both_ready(app, well()).await;
    let before = calls(redis, "hmget").await;
    until("the lock is in Redis again", async || calls(redis, "hmget").await > before).await;
}

#[tokio::test]
async fn sales_and_reads_go_on_with_redis_killed_and_then_frozen() {
    let folder = scratch();
    let mut redis = Redis::start(folder.path(), &[]).await.unwrap();
    let app = two_instances_on(&redis).await;
    sell_out_through(&app, async |sales| {
        redis.kill();
        buy_and_read(&app, "killed").await;
        until_both_ready(&app, degraded()).await;
        sales.go_on().await;
        redis.restart().await.unwrap();
        until_back_on(&redis, &app).await;

        redis.freeze();
        buy_and_read(&app, "frozen").await;
        until_both_ready(&app, degraded()).await;
        sales.go_on().await;
        redis.thaw();
        until_back_on(&redis, &app).await;
    })
    .await;
    assert!(took_postgres_leases(&app).await);
    app.finish().await;
}

#[tokio::test]
async fn the_service_starts_with_redis_dead_or_frozen() {
    let start_without_redis = async |frozen: bool| {
        let folder = scratch();
        let mut redis = Redis::start(folder.path(), &[]).await.unwrap();
        if frozen {
            redis.freeze()
        } else {
            redis.kill()
        }
        let app = two_instances_on(&redis).await;
        until_both_ready(&app, degraded()).await;
        buy_and_read(&app, "sneaker").await;
        redis.restart().await.unwrap();
        until_both_ready(&app, well()).await;
        app.finish().await;
    };
    tokio::join!(start_without_redis(false), start_without_redis(true));
}

#[tokio::test]
async fn instances_that_disagree_on_the_lock_sell_exactly_the_supply() {
    let (proxy, cut_off) = Proxy::before(&servers::redis().await).unwrap();
    proxy.set_down(true);
    let builder = TestApp::builder().instances(2).settings(move |index, settings| {
        if index == 1 {
            settings.redis_url = cut_off.clone();
        }
    });
    let app = builder.start().await;
    sell_out_through(&app, async |_| {
        until_ready(&app, 0, well()).await;
        until_ready(&app, 1, degraded()).await;
    })
    .await;
    app.finish().await;
}

#[tokio::test]
async fn the_postgres_lock_needs_no_redis_at_all() {
    let builder = TestApp::builder().instances(2).settings(|_, settings| {
        (settings.lock, settings.redis_url) = (LockKind::Postgres, String::new());
    });
    let app = builder.start().await;
    until_both_ready(&app, json!({"status": "ok", "active_lock": "postgres", "cache": "off"}))
        .await;
    buy_and_read(&app, "sneaker").await;
    app.finish().await;
}
