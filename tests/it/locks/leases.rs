//! What every backend must do as time passes. The cases mostly wait, so they run side by side.

use std::{
    pin::pin,
    time::{Duration, Instant},
};

use flashstock::internals::local::Proxy;
use futures_util::{FutureExt, future::join_all};
use tokio::time::timeout;

use super::rig::{Rig, keys};
use crate::{starters::Topology, support::until};

const LEASE_MS: u64 = 3000;
const LEASE: Duration = Duration::from_millis(LEASE_MS);

#[tokio::test]
async fn leases_end_unless_renewed() {
    use Topology::{Cluster, Postgres, Redis, Redlock, Sentinel};
    let all = [Redis, Sentinel, Cluster, Redlock, Postgres];
    let rigs = join_all(all.map(Rig::on)).await;
    join_all(all.into_iter().zip(rigs).map(|(topology, rig)| all_cases(topology, rig))).await;
}

#[cfg(feature = "zookeeper")]
#[tokio::test]
async fn leases_end_unless_renewed_in_zookeeper() {
    all_cases(Topology::Zookeeper, Rig::on(Topology::Zookeeper).await).await;
}

async fn all_cases(topology: Topology, rig: Rig) {
    let rig = rig.lease_ms(LEASE_MS);
    tokio::join!(
        a_silent_holder_loses_the_key(topology, &rig),
        the_watchdog_keeps_the_key_past_its_lease(topology, &rig),
        a_silent_waiter_loses_its_place(topology, &rig),
    );
}

async fn a_silent_holder_loses_the_key(topology: Topology, rig: &Rig) {
    let (holder, rival) = rig.pair().await;
    let key = keys(["silent holder"]);
    let started = Instant::now();
    until("the key is held", async || holder.takes(&key).await).await;
    until(&format!("{topology:?} ends the lease"), async || rival.takes(&key).await).await;
    assert!(started.elapsed() >= LEASE.mul_f32(0.99), "{topology:?} cut the lease short");
    holder.release(&key).await;
    assert!(!holder.takes(&key).await, "{topology:?} let a late release free another's key");
}

async fn the_watchdog_keeps_the_key_past_its_lease(topology: Topology, rig: &Rig) {
    let (holder, rival) = rig.pair().await;
    let key = keys(["slow work"]);
    until("the key is held", async || holder.takes(&key).await).await;
    let rival_wins = until("the rival wins", async || rival.takes(&key).await);
    let work = timeout(LEASE.mul_f32(1.3), rival_wins);
    let lost = holder.lock.keep_while(holder.owner, &key, work).await.is_ok();
    assert!(!lost, "{topology:?} gave away a key that was being renewed");
}

async fn a_silent_waiter_loses_its_place(topology: Topology, rig: &Rig) {
    let (holder, waiter) = rig.pair().await;
    let key = keys(["silent waiter"]);
    until("the key is held", async || holder.takes(&key).await).await;
    assert!(!waiter.takes(&key).await, "{topology:?}");
    holder.release(&key).await;
    until(&format!("{topology:?} ends the place"), async || holder.takes(&key).await).await;
}

#[tokio::test]
async fn a_renewal_in_flight_when_the_work_ends_does_not_outlive_the_release() {
    let (redis, postgres) = (Rig::on(Topology::Redis).await, Rig::on(Topology::Postgres).await);
    let (mut slow_redis, mut slow_postgres) = (redis.clone(), postgres.clone());
    let (before_redis, before_postgres);
    (before_redis, slow_redis.settings.redis_url) =
        Proxy::before(&redis.settings.redis_url).unwrap();
    (before_postgres, slow_postgres.settings.database_url) =
        Proxy::before(&postgres.settings.database_url).unwrap();
    tokio::join!(
        end_during_a_renewal(slow_redis, &before_redis, redis),
        end_during_a_renewal(slow_postgres, &before_postgres, postgres),
    );
}

async fn end_during_a_renewal(proxied: Rig, proxy: &Proxy, direct: Rig) {
    let (holder, rival) = (proxied.lease_ms(LEASE_MS).party().await, direct.party().await);
    let key = keys(["in flight"]);
    assert!(holder.takes(&key).await);

    let mut renewal = proxy.hold_request(b"in flight");
    let (work_is_done, work) = tokio::sync::oneshot::channel();
    let mut holding = pin!(holder.lock.keep_while(holder.owner, &key, work));
    tokio::select! {
        () = renewal.reached() => work_is_done.send(()).unwrap(),
        _ = &mut holding => panic!("it did not wait for its work"),
    }
    assert!(holding.as_mut().now_or_never().is_none(), "the release could overtake the renewal");
    renewal.release();
    holding.await.unwrap();
    holder.release(&key).await;

    assert!(rival.takes(&key).await);
}
