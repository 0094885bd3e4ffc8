use flashstock::internals::{LockKind, local::Proxy};

use super::rig::{Party, Rig, keys};
use crate::{starters::Topology, support::until};

pub const SESSION_MS: u64 = 3000;

/// One who reaches ZooKeeper through the proxy, and one who reaches it directly.
pub async fn proxied_pair() -> (Proxy, Party, Party) {
    let direct = Rig::on(Topology::Zookeeper).await.lease_ms(SESSION_MS);
    let proxy = Proxy::start(direct.settings.lock_urls[0].parse().unwrap()).unwrap();
    let mut proxied = direct.clone();
    proxied.settings.lock_urls = vec![proxy.addr().to_string()];
    (proxy, proxied.party().await, direct.party().await)
}

#[tokio::test]
async fn an_expired_session_loses_its_keys_and_a_new_one_follows() {
    let (proxy, holder, rival) = proxied_pair().await;
    let key = keys(["a"]);
    until("the key is held", async || holder.takes(&key).await).await;
    proxy.set_down(true);
    assert!(!rival.takes(&key).await);
    until("the session has expired", async || rival.takes(&key).await).await;

    proxy.set_down(false);
    until("it has a new session", async || {
        assert!(rival.takes(&key).await);
        holder.takes(&keys(["b"])).await
    })
    .await;
    assert!(!holder.takes(&key).await);
}

#[tokio::test]
async fn an_instance_that_ends_frees_its_keys_at_once() {
    let (holder, rival) = Rig::on(Topology::Zookeeper).await.pair().await;
    let key = keys(["a"]);
    assert!(holder.takes(&key).await);
    drop(holder);
    until("the session is closed", async || rival.takes(&key).await).await;
}

#[tokio::test]
async fn it_starts_on_postgres_without_zookeeper_and_moves_over() {
    let mut rig = Rig::on(Topology::Zookeeper).await.lease_ms(SESSION_MS);
    let proxy = Proxy::start(rig.settings.lock_urls[0].parse().unwrap()).unwrap();
    rig.settings.lock_urls = vec![proxy.addr().to_string()];
    rig.add_database().await;
    proxy.set_down(true);
    let party = rig.party().await;
    assert_eq!(party.active(), LockKind::Postgres);
    assert!(party.takes(&keys(["a"])).await);
    proxy.set_down(false);
    until("it is on ZooKeeper", async || party.active() == LockKind::Zookeeper).await;
}
