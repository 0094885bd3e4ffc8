//! What every backend must do, whatever the time. `leases` has the rest.

use std::cell::Cell;

use flashstock::internals::{LockKey, Owner, domain::Grant};
use futures_util::future::join_all;

use super::{
    ODD_SKUS,
    rig::{Party, Rig, keys},
};
use crate::{starters::Topology, support::until};

on_every_backend!(
    a_key_has_one_holder_until_it_is_released,
    it_takes_what_is_free_and_leaves_the_rest,
    only_the_holder_can_release_and_may_repeat_it,
    two_owners_in_one_instance_exclude_each_other,
    those_refused_go_next_in_order,
    a_release_gives_up_a_waiters_place,
    a_holder_is_told_which_keys_others_wait_for,
    odd_names_are_keys_of_their_own,
    deployments_do_not_share_keys,
    thousands_of_keys_go_in_one_call,
    rivals_all_get_turns_and_never_overlap,
);

async fn a_key_has_one_holder_until_it_is_released(topology: Topology) {
    let (holder, rival) = Rig::on(topology).await.pair().await;
    let key = keys(["a"]);
    assert!(holder.takes(&key).await);
    assert!(!rival.takes(&key).await);
    assert!(holder.takes(&key).await, "a renewal goes before the waiters");
    holder.release(&key).await;
    assert!(rival.takes(&key).await, "one release undoes any number of renewals");
    assert!(!holder.takes(&key).await);
}

async fn it_takes_what_is_free_and_leaves_the_rest(topology: Topology) {
    let (holder, rival) = Rig::on(topology).await.pair().await;
    let segment = |number| LockKey::Stock("a".parse().unwrap(), number);
    let sale = || LockKey::Sale("a".parse().unwrap());
    assert!(holder.takes(&[segment(2), LockKey::Sweeper]).await);
    let asked = [LockKey::Sweeper, segment(10), segment(2), sale(), segment(1)];
    assert_eq!(rival.acquire(&asked).await, [segment(10), sale(), segment(1)]);
    rival.release(&[sale()]).await;
    assert_eq!(holder.acquire(&asked).await, [LockKey::Sweeper, segment(2), sale()]);
}

async fn only_the_holder_can_release_and_may_repeat_it(topology: Topology) {
    let (first, second) = Rig::on(topology).await.pair().await;
    let key = keys(["a"]);
    assert!(first.takes(&key).await);
    second.release(&key).await;
    assert!(!second.takes(&key).await);

    first.release(&key).await;
    assert!(second.takes(&key).await);
    first.release(&key).await;
    assert!(!first.takes(&key).await);
}

async fn two_owners_in_one_instance_exclude_each_other(topology: Topology) {
    let holder = Rig::on(topology).await.party().await;
    let rival = Party { lock: holder.lock.clone(), owner: Owner::new() };
    let key = keys(["a"]);
    assert!(holder.takes(&key).await);
    rival.release(&key).await;
    assert!(!rival.takes(&key).await);
}

async fn those_refused_go_next_in_order(topology: Topology) {
    let rig = Rig::on(topology).await;
    let ((first, second), third) = (rig.pair().await, rig.party().await);
    let key = keys(["a"]);
    assert!(first.takes(&key).await);
    for waiter in [&second, &third, &second] {
        assert!(!waiter.takes(&key).await);
    }
    first.release(&key).await;
    assert!(!first.takes(&key).await, "a busy instance must not keep the key to itself");
    assert!(!third.takes(&key).await);
    for next in [&second, &third, &first] {
        assert!(next.takes(&key).await);
        next.release(&key).await;
    }
}

async fn a_release_gives_up_a_waiters_place(topology: Topology) {
    let (holder, waiter) = Rig::on(topology).await.pair().await;
    let key = keys(["a"]);
    assert!(holder.takes(&key).await);
    assert!(!waiter.takes(&key).await);
    waiter.release(&key).await;
    holder.release(&key).await;
    assert!(holder.takes(&key).await);
}

async fn a_holder_is_told_which_keys_others_wait_for(topology: Topology) {
    let (holder, waiter) = Rig::on(topology).await.pair().await;
    let both = keys(["a", "b"]);
    let renew = async || holder.lock.take(holder.owner, &both).await;
    assert_eq!(renew().await, [Grant::Held, Grant::Held]);
    assert_eq!(waiter.lock.take(waiter.owner, &both[1..]).await, [Grant::Refused]);
    assert_eq!(renew().await, [Grant::Held, Grant::Contended]);
    waiter.release(&both).await;
    assert_eq!(renew().await, [Grant::Held, Grant::Held]);
}

async fn odd_names_are_keys_of_their_own(topology: Topology) {
    let (holder, rival) = Rig::on(topology).await.pair().await;
    let longest = "鞋".repeat(128);
    let all = [&keys(ODD_SKUS)[..], &keys([&longest, ".", "..", "lines"])].concat();
    for (index, key) in all.chunks(1).enumerate() {
        assert!(holder.takes(key).await, "{key:?}");
        assert_eq!(rival.acquire(&all).await, all[index + 1..], "{key:?}");
        rival.release(&all).await;
    }
    holder.release(&all).await;
    assert!(rival.takes(&all).await);
}

async fn deployments_do_not_share_keys(topology: Topology) {
    let key = keys(["a"]);
    let ours = Rig::on(topology).await.party().await;
    let theirs = Rig::on(topology).await.party().await;
    assert!(ours.takes(&key).await);
    assert!(theirs.takes(&key).await);
}

async fn thousands_of_keys_go_in_one_call(topology: Topology) {
    let (holder, rival) = Rig::on(topology).await.pair().await;
    let all: Vec<LockKey> = (0..2500).flat_map(|number| keys([&number.to_string()])).collect();
    let (evens, odds): (Vec<_>, Vec<_>) =
        all.chunks(2).map(|two| (two[0].clone(), two[1].clone())).unzip();
    assert!(holder.takes(&evens).await);
    assert!(rival.acquire(&all).await == odds);
    holder.release(&evens).await;
    assert!(rival.takes(&all).await);
}

async fn rivals_all_get_turns_and_never_overlap(topology: Topology) {
    let rig = Rig::on(topology).await;
    let key = keys(["a"]);
    let inside = Cell::new(0);
    let take_turns = async || {
        let party = rig.party().await;
        for _ in 0..4 {
            until("it is this owner's turn", async || party.takes(&key).await).await;
            assert_eq!(inside.replace(1), 0);
            assert!(party.takes(&key).await);
            inside.set(0);
            party.release(&key).await;
        }
    };
    join_all((0..4).map(|_| take_turns())).await;
}
