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
    let mut met = Vec::new();
    let found = (0..MAX_WORLDS).map(plan).find(|plan| {
        met.extend(breaches(plan, Some(bug)));
        met.contains(&breach)
    });
    met.dedup();
    let plan = found.unwrap_or_else(|| panic!("{bug:?} never led to {breach:?}, only to {met:?}"));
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
    find(Bug::LapsedHoldsCount, Breach::Undersold, |seed| Plan {
        moves: vec![(Generator::buy, 1)],
        fault_count: 0,
        ..Plan::plain(seed)
    });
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
    let moves: [(Move, u32); 2] = [(Generator::join, 1), (Generator::buy, 2)];
    find(Bug::NoSaleFence, Breach::Jumped, |seed| Plan {
        has_waitlists: true,
        ..late_commits(seed, &moves)
    });
}

#[test]
fn a_list_that_rests_while_an_entry_fits_never_serves_it() {
    let moves: [(Move, u32); 2] = [(Generator::join, 2), (Generator::adjust, 1)];
    find(Bug::StirringLost, Breach::Stuck, |seed| Plan {
        moves: moves.into(),
        move_count: 20,
        fault_count: 0,
        ..with_waitlists(seed)
    });
}

#[test]
fn without_a_second_look_at_a_list_at_rest_a_purchase_slips_past_its_stirring() {
    let moves: [(Move, u32); 4] = [
        (Generator::join, 3),
        (Generator::buy, 6),
        (Generator::adjust, 3),
        (Generator::lift_limit, 1),
    ];
    find(Bug::NoStirringFence, Breach::Jumped, |seed| Plan {
        has_waitlists: true,
        ..late_commits(seed, &moves)
    });
}

#[test]
fn a_part_that_has_forgotten_a_reopened_sale_is_sold_past_its_list() {
    let moves: [(Move, u32); 5] = [
        (Generator::join_for_bundle, 4),
        (Generator::buy, 8),
        (Generator::adjust, 6),
        (Generator::end_soon, 1),
        (Generator::reopen, 1),
    ];
    find(Bug::PartsUnseen, Breach::Jumped, |seed| Plan {
        moves: moves.into(),
        fault_count: 0,
        ..with_waitlists(seed)
    });
}

#[test]
fn offers_in_another_order_pass_an_earlier_entry() {
    find(Bug::TurnsReversed, Breach::ServedOutOfTurn, with_waitlists);
}

#[test]
fn without_its_steps_a_waitlist_stalls() {
    find(Bug::NoSteps, Breach::Stuck, with_waitlists);
}

/// Commits land late, after others that were decided since.
fn late_commits(seed: u64, moves: &[(Move, u32)]) -> Plan {
    let faults = vec![Kind::Call(Service::Commit, Mishap::LateRequest), Kind::RedisFlushed];
    Plan { moves: moves.into(), faults, fault_count: 60, stalled_sku: None, ..Plan::plain(seed) }
}

#[test]
fn without_the_watch_on_its_sale_a_hold_is_confirmed_after_the_cancel() {
    let moves: [(Move, u32); 3] =
        [(Generator::buy, 12), (Generator::act_on_hold, 20), (Generator::cancel_sale, 1)];
    find(Bug::NoWatch, Breach::Forbidden, |seed| late_commits(seed, &moves));
}

#[test]
fn without_a_second_look_a_sale_is_deleted_under_its_new_sku() {
    let moves: [(Move, u32); 3] =
        [(Generator::create_sale, 1), (Generator::update_sku, 2), (Generator::delete, 3)];
    find(Bug::NoUseFence, Breach::Forbidden, |seed| late_commits(seed, &moves));
}

#[test]
fn without_a_look_for_its_row_an_order_is_changed_after_it_was_pruned() {
    let moves: [(Move, u32); 2] = [(Generator::buy, 1), (Generator::take_back, 1)];
    find(Bug::PruneUnseen, Breach::Forbidden, |seed| Plan {
        prunes: 30,
        ..late_commits(seed, &moves)
    });
}

#[test]
fn a_wave_that_is_due_and_not_seen_undersells() {
    let moves: [(Move, u32); 3] =
        [(Generator::buy, 6), (Generator::allocate, 1), (Generator::change_allocation, 2)];
    find(Bug::WavesUnseen, Breach::Undersold, |seed| Plan {
        moves: moves.into(),
        fault_count: 0,
        ..with_waitlists(seed)
    });
}

fn groups(seed: u64) -> Plan {
    let moves: [(Move, u32); 3] =
        [(Generator::join_as_group, 3), (Generator::buy, 2), (Generator::adjust, 1)];
    Plan { moves: moves.into(), move_count: 60, fault_count: 0, ..with_waitlists(seed) }
}

#[test]
fn where_a_group_is_not_seen_a_passer_by_takes_its_units() {
    find(Bug::SaversUnseen, Breach::Jumped, groups);
}

#[test]
fn a_save_that_never_ends_stalls_its_list() {
    find(Bug::EndlessSaves, Breach::Stuck, groups);
}
