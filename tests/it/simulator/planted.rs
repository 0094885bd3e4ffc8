//! The simulator can fail: each planted bug is found, in worlds that pass without it.

use super::{
    bugs::Bug,
    checker::{Breach, check},
    generator::{Generator, Move},
    plan::{Kind, Mishap, Plan, Service},
    world::World,
};

const MAX_WORLDS: u64 = 200;

fn breaches(plan: &Plan, bug: Option<Bug>) -> Vec<Breach> {
    let world = World::new(Plan { bug, ..plan.clone() }).run();
    check(&world.history).iter().map(|finding| finding.breach).collect()
}

fn find(bug: Bug, breach: Breach, plan: impl Fn(u64) -> Plan) {
    let found = (0..MAX_WORLDS).map(plan).find(|plan| breaches(plan, Some(bug)).contains(&breach));
    let plan = found.unwrap_or_else(|| panic!("{bug:?} never led to {breach:?}"));
    println!("{bug:?} led to {breach:?} with seed {}", plan.seed);
    assert_eq!(breaches(&plan, None), []);
}

/// Instances lose their locks all the time, and overlap whenever they can.
fn rivals(seed: u64) -> Plan {
    let mut plan = Plan::plain(seed);
    (plan.limits.overlap_from, plan.stalled_sku) = (1, None);
    Plan { faults: vec![Kind::RedisFlushed, Kind::RedisAway], fault_count: 400, ..plan }
}

#[test]
fn without_the_fence_units_are_oversold() {
    find(Bug::NoFence, Breach::Oversold, rivals);
}

#[test]
fn without_its_own_fence_an_allocation_loses_count() {
    let moves = vec![(Generator::buy_allocated as Move, 6), (Generator::adjust, 1)];
    find(Bug::NoAllocationFence, Breach::Unbalanced, |seed| Plan {
        moves: moves.clone(),
        ..rivals(seed)
    });
}

#[test]
fn an_answer_before_the_commit_loses_orders() {
    find(Bug::AnswerBeforeCommit, Breach::Lost, Plan::plain);
}

#[test]
fn without_the_seal_an_order_lands_after_sale_ended() {
    find(Bug::NoSeal, Breach::LandedAfterRefusal, |seed| Plan {
        moves: vec![(Generator::buy, 6), (Generator::adjust, 2), (Generator::end_soon, 2)],
        faults: vec![Kind::Call(Service::Commit, Mishap::Abandoned), Kind::RedisFlushed],
        stalled_sku: None,
        ..Plan::plain(seed)
    });
}

#[test]
fn a_lapsed_hold_that_counts_undersells() {
    find(Bug::LapsedHoldsCount, Breach::Undersold, Plan::plain);
}

#[test]
fn a_shortfall_that_is_not_seen_sells_missing_units() {
    find(Bug::ShortfallUnseen, Breach::Oversold, Plan::plain);
}

#[test]
fn a_retry_without_its_key_doubles_the_order() {
    find(Bug::KeyDropped, Breach::Doubled, Plan::plain);
}

#[test]
fn a_commit_that_waits_for_a_row_holds_up_other_skus() {
    find(Bug::RowsAwaited, Breach::HeldUp, |seed| Plan::plain(seed).stalling("cap"));
}

#[test]
fn without_the_sweeper_a_hold_never_returns() {
    find(Bug::NoSweeper, Breach::Stuck, Plan::plain);
}

fn with_waitlists(seed: u64) -> Plan {
    Plan::new(2 * seed + 1)
}

#[test]
fn without_its_claims_a_passer_by_jumps_the_waitlist() {
    find(Bug::NoClaims, Breach::Jumped, with_waitlists);
}

#[test]
fn without_the_fence_on_its_sale_a_purchase_passes_an_entry_that_has_just_joined() {
    find(Bug::NoSaleFence, Breach::Jumped, with_waitlists);
}

#[test]
fn offers_in_another_order_pass_an_earlier_entry() {
    find(Bug::TurnsReversed, Breach::ServedOutOfTurn, with_waitlists);
}

#[test]
fn without_its_steps_a_waitlist_stalls() {
    find(Bug::NoSteps, Breach::Stuck, with_waitlists);
}
