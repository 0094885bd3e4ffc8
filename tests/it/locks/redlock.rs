use std::{pin::pin, time::Duration};

use flashstock::internals::{
    LockKind,
    local::{Redis, Scratch},
};
use futures_util::{FutureExt, future::join_all};

use super::rig::{Party, Rig, calls, keys};
use crate::{servers::scratch, support::until};

async fn five_nodes() -> (Rig, Vec<Redis>, Scratch) {
    let folder = scratch();
    let nodes = Redis::start_many(5, folder.path(), &[]).await.unwrap();
    (Rig::new(LockKind::Redlock, nodes.iter().map(Redis::url).collect()), nodes, folder)
}

/// Gives `party` the key on these nodes alone, as a race would.
async fn plant(rig: &Rig, party: &Party, nodes: &[Redis], sku: &str) {
    let (name, token) = (rig.name(&keys([sku])[0]), party.owner.to_string());
    for node in nodes {
        node.query::<()>(&["SET", &name, &token]).await.unwrap();
    }
}

#[tokio::test]
async fn a_majority_holds_and_a_minority_is_given_back() {
    let (rig, nodes, _folder) = five_nodes().await;
    let (party, rival) = rig.pair().await;
    plant(&rig, &rival, &nodes[..2], "won").await;
    plant(&rig, &rival, &nodes[..3], "lost").await;
    let [won, lost] = keys(["won", "lost"]);
    assert_eq!(party.acquire(&[won.clone(), lost.clone()]).await, [won]);
    for node in &nodes[3..] {
        assert_eq!(rig.holder_at(node, &lost).await, None);
    }
}

#[tokio::test]
async fn a_split_vote_is_settled_in_the_next_round() {
    let (rig, nodes, _folder) = five_nodes().await;
    let parties = join_all((0..3).map(|_| rig.party())).await;
    for (party, share) in parties.iter().zip(nodes.chunks(2)) {
        plant(&rig, party, share, "a").await;
    }
    let key = keys(["a"]);
    let round = || join_all(parties.iter().map(|party| party.takes(&key)));
    round().await;
    assert_eq!(round().await.into_iter().filter(|&won| won).count(), 1);
}

#[tokio::test]
async fn it_bears_two_dead_nodes_and_falls_back_at_the_third() {
    let (mut rig, mut nodes, _folder) = five_nodes().await;
    let (holder, rival) = rig.pair().await;
    rig.add_database().await;
    let with_fallback = rig.party().await;
    let (key, other) = (keys(["a"]), keys(["b"]));

    nodes[0].kill();
    nodes[1].kill();
    assert!(holder.takes(&key).await);
    assert!(!rival.takes(&key).await);
    assert!(!with_fallback.takes(&key).await);
    assert_eq!(with_fallback.active(), LockKind::Redlock);

    nodes[2].kill();
    assert!(!holder.takes(&other).await);
    assert_eq!(rig.holder_at(&nodes[4], &other[0]).await, None);
    assert!(with_fallback.takes(&other).await);
    assert_eq!(with_fallback.active(), LockKind::Postgres);

    nodes[0].restart().await.unwrap();
    until("Redlock is back", async || with_fallback.active() == LockKind::Redlock).await;
}

#[tokio::test]
async fn a_node_that_answers_too_late_is_released_too() {
    let (mut rig, nodes, _folder) = five_nodes().await;
    rig.settings.redis_timeout = Duration::from_secs(1);
    let party = rig.party().await;
    let (first, key) = (keys(["loads the script"]), keys(["a"]));
    until("the slow node takes part", async || {
        party.takes(&first).await && rig.holder_at(&nodes[0], &first[0]).await.is_some()
    })
    .await;
    let before = calls(&nodes[0], "hmget").await;

    nodes[0].freeze();
    assert!(party.takes(&key).await);
    party.release(&key).await;
    nodes[0].thaw();
    rig.until_undone(&nodes[0], &key[0], before).await;
}

// Other threads carry the calls while this one stalls.
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn grants_that_arrive_with_the_lease_nearly_spent_do_not_count() {
    let (rig, _nodes, _folder) = five_nodes().await;
    let party = rig.lease_ms(1500).party().await;
    let key = keys(["a"]);
    until("the nodes have the script", async || party.takes(&key).await).await;

    let mut taking = pin!(party.takes(&key));
    assert_eq!(taking.as_mut().now_or_never(), None);
    std::thread::sleep(Duration::from_millis(1100));
    assert!(!taking.await);
}
