//! The service on each backend, with nothing failing.

use std::time::Duration;

use serde_json::json;

use super::{
    ODD_SKUS,
    rig::{LONG_LEASE, shared},
    shop::{took_postgres_leases, two_instances, until_both_ready, until_reads_are_cached},
};
use crate::{
    starters::Topology,
    support::{buy, order, until},
};

on_every_backend!(two_instances_sell_exactly_the_supply);

async fn two_instances_sell_exactly_the_supply(topology: Topology) {
    let servers = shared(topology).await;
    let app = two_instances(servers, |_, settings| {
        // A lock that is not released, or an entry that is not deleted, must not mend by itself.
        (settings.lock_lease, settings.cache_ttl) = (LONG_LEASE, LONG_LEASE);
        settings.cache_delay = Duration::from_millis(100);
    })
    .await;
    let lock = servers.lock();
    until_both_ready(&app, json!({"status": "ok", "active_lock": lock, "cache": "up"})).await;

    app.create_sku("sneaker", 100).await;
    let answers = app.stampede(300, buy("sneaker")).await;
    answers.expect(&[("201", 100), ("409 insufficient_stock", 200)]);
    assert_eq!(app.counts("sneaker").await, [0, 0, 100]);

    // In a Cluster their entries lie on several nodes, and one commit deletes them all.
    for sku in ODD_SKUS {
        app.create_sku(sku, 5).await;
        assert_eq!(app.cached_stock(sku).await, 5);
    }
    let cart = order(json!({"items": ODD_SKUS.map(|sku| json!({"sku": sku, "quantity": 1}))}));
    app.stampede(12, cart).await.expect(&[("201", 5), ("409 insufficient_stock", 7)]);
    for sku in ODD_SKUS {
        until("the entry is deleted", async || app.cached_stock(sku).await == 0).await;
    }
    until_reads_are_cached(&app, "sneaker").await;

    assert_eq!(took_postgres_leases(&app).await, topology == Topology::Postgres);
    app.finish().await;
}
