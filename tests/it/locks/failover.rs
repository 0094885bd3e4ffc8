//! The service while a lock backend loses a part of itself.

use flashstock::internals::local::Redis;
use serde_json::json;

use super::{
    rig::{LONG_LEASE, calls},
    shop::{
        sell_out_through, took_postgres_leases, two_instances, until_both_ready,
        until_reads_are_cached,
    },
};
use crate::{
    servers::scratch,
    starters::{LockServers, Topology},
    support::until,
};

/// Only the lock's script runs HMGET, and a replica is sent none of its reads.
async fn until_the_lock_is_on(node: &Redis) {
    until("the lock has moved", async || calls(node, "hmget").await > 0).await;
}

#[tokio::test]
async fn sales_go_on_through_a_sentinel_failover() {
    let folder = scratch();
    let mut servers = LockServers::start(Topology::Sentinel, folder.path()).await.unwrap();
    let app = two_instances(&servers, |_, _| {}).await;
    let LockServers::Sentinel(group) = &mut servers else { unreachable!() };
    sell_out_through(&app, async |sales| {
        let old = group.primary().await.unwrap();
        group.nodes[old].kill();
        sales.go_on().await;
        until("a replica is promoted", async || group.primary().await.unwrap() != old).await;
        until_the_lock_is_on(&group.nodes[group.primary().await.unwrap()]).await;
        until_both_ready(&app, json!({"status": "ok", "active_lock": "redis"})).await;
    })
    .await;
    until_reads_are_cached(&app, "sneaker").await;
    app.finish().await;
}

#[tokio::test]
async fn sales_go_on_through_the_loss_of_the_cluster_primary_that_has_the_lock() {
    let folder = scratch();
    let mut servers = LockServers::start(Topology::Cluster, folder.path()).await.unwrap();
    let app = two_instances(&servers, |_, _| {}).await;
    let LockServers::Cluster(cluster) = &mut servers else { unreachable!() };
    sell_out_through(&app, async |sales| {
        let shard = cluster.first_owner("{lock}").await.unwrap();
        until_the_lock_is_on(&cluster.nodes[shard]).await;
        cluster.nodes[shard].kill();
        sales.go_on().await;
        until_the_lock_is_on(&cluster.nodes[shard + 3]).await;
        until_both_ready(&app, json!({"status": "ok", "active_lock": "redis"})).await;
    })
    .await;
    until_reads_are_cached(&app, "sneaker").await;
    app.finish().await;
}

#[tokio::test]
async fn sales_stay_on_redlock_with_two_of_five_nodes_down() {
    let folder = scratch();
    let mut servers = LockServers::start(Topology::Redlock, folder.path()).await.unwrap();
    let app = two_instances(&servers, |_, settings| {
        settings.lock_lease = LONG_LEASE;
        settings.redis_timeout = std::time::Duration::from_millis(1500);
    })
    .await;
    let LockServers::Redlock { nodes, .. } = &mut servers else { unreachable!() };
    sell_out_through(&app, async |_| {
        nodes[0].kill();
        nodes[3].freeze();
    })
    .await;
    assert!(!took_postgres_leases(&app).await);
    app.finish().await;
}

#[cfg(feature = "zookeeper")]
#[tokio::test]
async fn sales_go_on_through_an_expired_zookeeper_session() {
    use super::{
        rig::{keys, shared},
        shop::until_ready,
        zookeeper::proxied_pair,
    };

    // The witness loses its session along with instance 0, and the rival can tell when.
    let (proxy, witness, rival) = proxied_pair().await;
    let through_proxy = proxy.addr().to_string();
    let app = two_instances(shared(Topology::Zookeeper).await, move |index, settings| {
        if index == 0 {
            settings.lock_urls = vec![through_proxy.clone()];
        }
    })
    .await;
    let on_zookeeper = json!({"status": "ok", "active_lock": "zookeeper"});
    until_both_ready(&app, on_zookeeper.clone()).await;
    sell_out_through(&app, async |sales| {
        let key = keys(["witness"]);
        until("the witness holds its key", async || witness.takes(&key).await).await;
        proxy.set_down(true);
        until_ready(&app, 0, json!({"status": "degraded", "active_lock": "postgres"})).await;
        until("the sessions have expired", async || rival.takes(&key).await).await;
        sales.go_on().await;
        proxy.set_down(false);
        until_both_ready(&app, on_zookeeper).await;
    })
    .await;
    app.finish().await;
}
