//! A crowd's reads are served from a copy in the process, unless that could make them staler.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;

use super::rig::{NEVER, Page, Rig, on_both_pages};
use crate::support::{buy, post, until};

on_both_pages!(
    a_settled_entry_is_copied_until_this_instance_writes,
    an_entry_that_could_be_a_stale_fill_is_not_copied,
);

/// Makes a copy last 80 s.
const DELAY: Duration = Duration::from_secs(2000);

async fn crowd(rig: &Rig, page: Page) {
    join_all((0..100).map(|_| rig.shown(page))).await;
}

/// Runs `script` with each of the cache's entries as `key`.
fn on_each_entry(rig: &Rig, script: &str) {
    let all = format!(
        "for _, key in ipairs(redis.call('KEYS', ARGV[1] .. ':*:cache:*')) do {script} end"
    );
    let mut redis = redis::Client::open(rig.app.redis_url()).unwrap().get_connection().unwrap();
    redis::Script::new(&all).arg(&rig.redis_prefix).invoke::<()>(&mut redis).unwrap();
}

async fn a_settled_entry_is_copied_until_this_instance_writes(page: Page) {
    let rig = Rig::stocked(DELAY, NEVER).await;
    let mut stock = 1;
    until("a crowd leaves a copy that outlives its entry", async || {
        rig.shown(page).await;
        on_each_entry(&rig, "redis.call('EXPIRE', key, 1000)");
        crowd(&rig, page).await;
        rig.write(post("/skus/sneaker/adjustments", json!({"delta": 1}))).await;
        stock += 1;
        rig.shown(page).await < stock
    })
    .await;

    rig.app.order(buy("sneaker").with("quantity", stock)).await;

    assert_eq!(rig.shown(page).await, 0);
}

async fn an_entry_that_could_be_a_stale_fill_is_not_copied(page: Page) {
    let rig = Rig::stocked(DELAY, NEVER).await;
    let reader = rig.stall_reader(page).await;
    let (_, second_delete) = rig.write_with_one_delete(buy("sneaker")).await;
    reader.resume().await;
    crowd(&rig, page).await;
    assert_eq!(rig.shown(page).await, 1);

    on_each_entry(&rig, "redis.call('DEL', key)");

    assert_eq!(rig.shown(page).await, 0);
    second_delete.release();
    rig.app.finish().await;
}
