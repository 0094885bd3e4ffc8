//! The lock on one Redis primary, alone or under Sentinels.

use std::time::Duration;

use flashstock::internals::{
    LockKey, LockKind,
    local::{Proxy, Redis},
};

use super::rig::{Rig, calls, keys};
use crate::{
    servers::scratch,
    starters::{SentinelGroup, start_sentinel},
    support::until,
};

#[tokio::test]
async fn a_batch_costs_one_call_to_take_and_one_to_release_and_leaves_no_key() {
    let folder = scratch();
    let server = Redis::start(folder.path(), &[]).await.unwrap();
    let party = Rig::redis(server.url()).party().await;
    let batch: Vec<LockKey> = (0..9000).flat_map(|number| keys([&number.to_string()])).collect();
    party.release(&batch[..1]).await;

    let before = calls(&server, "evalsha").await;
    assert!(party.takes(&batch).await);
    party.release(&batch).await;
    assert_eq!(calls(&server, "evalsha").await - before, 2);
    assert_eq!(server.query::<u32>(&["DBSIZE"]).await.unwrap(), 0);
}

#[tokio::test]
async fn a_flush_of_keys_and_scripts_does_not_end_the_session() {
    let folder = scratch();
    let server = Redis::start(folder.path(), &[]).await.unwrap();
    let (rig, key) = (Rig::redis(server.url()), keys(["a"]));
    let party = rig.party().await;
    assert!(party.takes(&key).await);
    server.flush().await.unwrap();
    assert!(party.takes(&key).await);
    assert_eq!(rig.holder_at(&server, &key[0]).await, party.token());
}

#[tokio::test]
async fn a_take_that_timed_out_does_not_block_the_others() {
    let folder = scratch();
    let server = Redis::start(folder.path(), &[]).await.unwrap();
    let (proxy, url) = Proxy::before(&server.url()).unwrap();
    let (mut rig, key) = (Rig::redis(url), keys(["late"]));
    rig.settings.redis_timeout = Duration::from_secs(1);
    let party = rig.party().await;
    until("the script is loaded", async || party.takes(&keys(["a"])).await).await;

    let (reply, before) = (proxy.hold_reply(b"late"), calls(&server, "hmget").await);
    assert!(!party.takes(&key).await);
    reply.release();
    rig.until_undone(&server, &key[0], before).await;
}

#[tokio::test]
async fn a_redis_that_refuses_writes_counts_as_down() {
    let folder = scratch();
    let server = Redis::start(folder.path(), &["--maxmemory", "1"]).await.unwrap();
    let mut rig = Rig::redis(server.url());
    rig.add_database().await;
    let party = rig.party().await;
    assert_eq!(party.active(), LockKind::Postgres);
    server.query::<()>(&["CONFIG", "SET", "maxmemory", "0"]).await.unwrap();
    until("it is back on Redis", async || party.active() == LockKind::Redis).await;
}

#[tokio::test]
async fn an_address_that_moves_is_followed_though_the_old_server_lives_on_as_a_replica() {
    let folder = scratch();
    let nodes = Redis::start_many(2, folder.path(), &[]).await.unwrap();
    let (proxy, url) = Proxy::before(&nodes[0].url()).unwrap();
    let (rig, key) = (Rig::redis(url), keys(["a"]));
    let party = rig.party().await;

    proxy.retarget(nodes[1].addr());
    nodes[0].query::<()>(&["REPLICAOF", "127.0.0.1", &nodes[1].port().to_string()]).await.unwrap();

    until("the lock has moved", async || party.takes(&key).await).await;
    assert_eq!(rig.holder_at(&nodes[1], &key[0]).await, party.token());
}

#[tokio::test]
async fn with_lock_wait_replicas_a_lock_counts_only_once_a_replica_has_it() {
    let folder = scratch();
    let nodes = Redis::start_many(2, folder.path(), &[]).await.unwrap();
    let [primary, replica] = &nodes[..] else { unreachable!() };
    replica.query::<()>(&["REPLICAOF", "127.0.0.1", &primary.port().to_string()]).await.unwrap();
    replica.wait_until_in_sync().await.unwrap();
    let mut rig = Rig::redis(primary.url());
    rig.settings.lock_wait_replicas = 1;
    rig.settings.redis_timeout = Duration::from_secs(2);
    let party = rig.party().await;
    let (copied, missed) = (keys(["copied"]), keys(["missed"]));

    until("the replica confirms", async || party.takes(&copied).await).await;
    assert_eq!(rig.holder_at(replica, &copied[0]).await, party.token());

    replica.freeze();
    assert!(!party.takes(&missed).await);
    until("it is given back", async || rig.holder_at(primary, &missed[0]).await.is_none()).await;
    replica.thaw();
    until("the replica confirms again", async || party.takes(&missed).await).await;
}

#[tokio::test]
async fn a_replaced_primary_is_dropped_though_it_still_takes_writes() {
    let folder = scratch();
    let mut group = SentinelGroup::start(folder.path()).await.unwrap();
    let (rig, key) = (Rig::redis(group.url()), keys(["a"]));
    let party = rig.party().await;
    assert!(party.takes(&key).await);
    assert_eq!(rig.holder_at(&group.nodes[0], &key[0]).await, party.token());
    party.release(&key).await;

    // So that the Sentinels cannot demote it, nor close its clients' connections.
    let deaf = ["ACL", "SETUSER", "default", "-slaveof", "-replicaof"];
    group.nodes[0].query::<()>(&deaf).await.unwrap();
    group.switch_over().await.unwrap();
    until("a replica is promoted", async || group.primary().await.unwrap() != 0).await;
    let promoted = &group.nodes[group.primary().await.unwrap()];
    let later = keys(["b"]);
    until("the lock has moved", async || {
        party.takes(&later).await && calls(promoted, "hmget").await > 0
    })
    .await;
    group.nodes[0].query::<()>(&["SET", "still", "writable"]).await.unwrap();

    // The URL's first Sentinel is not special.
    group.sentinels[0].kill();
    let newcomer = rig.party().await;
    assert!(newcomer.takes(&keys(["c"])).await);
}

#[tokio::test]
async fn a_primary_stays_in_use_without_its_sentinels_until_it_is_demoted() {
    let folder = scratch();
    let nodes = Redis::start_many(2, folder.path(), &[]).await.unwrap();
    let config = format!("sentinel monitor main 127.0.0.1 {} 1", nodes[0].port());
    let mut sentinel = start_sentinel(&folder.path().join("sentinel"), &config).await.unwrap();
    let mut rig = Rig::redis(format!("redis+sentinel://{}/main", sentinel.addr()));
    rig.add_database().await;
    let party = rig.party().await;

    sentinel.kill();
    let checks = calls(&nodes[0], "role").await;
    until("it has checked again", async || calls(&nodes[0], "role").await > checks + 2).await;
    assert_eq!(party.active(), LockKind::Redis);

    // Writable even as a replica, so that only its role gives it away.
    nodes[0].query::<()>(&["CONFIG", "SET", "replica-read-only", "no"]).await.unwrap();
    nodes[0].query::<()>(&["REPLICAOF", "127.0.0.1", &nodes[1].port().to_string()]).await.unwrap();
    until("it is dropped", async || party.active() == LockKind::Postgres).await;
}
