//! What a cart asks for after it has been refused some of its locks.

use rand::{SeedableRng, rngs::StdRng};

use super::*;
use crate::domain::SegmentSet;

/// Each letter is a SKU.
fn asks_again_for(cart: &str, refused: &str) -> String {
    let limits = Limits {
        batch_lines: 2048,
        wide_lines: 256,
        overlap_from: 8,
        lease: Duration::from_secs(2),
        stalled_places: [100; 2],
    };
    let need = |sku: char| Need::Segment(sku.to_string().parse().unwrap(), SegmentSet::only(0));
    let sku = |key: &LockKey| key.to_string().pop().unwrap();
    let needs = Vec::from_iter(cart.chars().map(need));
    let now = Moment::ZERO;
    let mut locks = Locks::new(limits, 0);
    let mut random = StdRng::seed_from_u64(1);
    let mut wanted = |locks: &mut Locks| locks.wanted([&needs[..]].into_iter(), now, &mut random);

    let all = wanted(&mut locks).unwrap();
    let asked = locks.ask(all, now).take;
    let grant = |key| Grant::new(!refused.contains(sku(key)), false);
    locks.granted(asked.iter().map(grant).collect(), now);

    wanted(&mut locks).unwrap().iter().map(sku).collect()
}

#[test]
fn a_small_cart_asks_for_all_its_locks_again() {
    assert_eq!(asks_again_for("dcba", "db"), "abcd");
}

#[test]
fn a_larger_cart_awaits_only_the_lowest_lock_that_it_lacks() {
    assert_eq!(asks_again_for("edcba", "db"), "b");
}
