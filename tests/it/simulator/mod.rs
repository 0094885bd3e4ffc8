//! The real scheduler and rules, against models and on a seeded clock. See docs/simulator.md.

mod bugs;
mod checker;
mod generator;
mod lock;
mod plan;
mod planted;
mod postgres;
mod record;
mod run;
mod store;
mod world;

use std::{collections::BTreeSet, thread, time::Instant};

use plan::{Plan, every_kind};
use run::Totals;
use world::World;

fn run_clean(seed: u64, faults: u64, threads: usize) -> Totals {
    println!("seed {seed}");
    let started = Instant::now();
    let totals = run::run(seed, faults, threads);
    println!("{totals}, in {:.1?}", started.elapsed());
    assert!(totals.failures.is_empty(), "{}", totals.failures.join("\n\n"));
    totals
}

#[test]
fn the_promises_hold_through_faults_of_every_kind() {
    let totals = run_clean(1, 2000, 1);
    assert_eq!(BTreeSet::from_iter(totals.faults.into_keys()), BTreeSet::from_iter(every_kind()));
}

#[test]
#[ignore = "takes minutes: make simulate"]
fn long_run() {
    let number = |name| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty())?;
        Some(value.parse::<u64>().unwrap_or_else(|_| panic!("{name} is not a whole number")))
    };
    let seed = number("SIMULATOR_SEED").unwrap_or_else(|| rand::random::<u32>().into());
    let faults = number("SIMULATOR_FAULTS").unwrap_or(1_000_000);
    let cores = thread::available_parallelism().map_or(1, usize::from);
    run_clean(seed, faults, cores.min(faults as usize));
}

#[test]
fn a_seed_replays_its_world_exactly() {
    let run = |seed| {
        let world = World::new(Plan::new(seed)).run();
        (world.history, world.faults)
    };
    for seed in 1..=3 {
        let first = run(seed);
        assert!(first == run(seed), "seed {seed} ran differently");
        assert!(first != run(seed + 1));
    }
}

#[tokio::test]
async fn postgres_answers_as_its_model_does() {
    let mut met = BTreeSet::new();
    for seed in 1..=3 {
        met.extend(postgres::compare(Plan::new(seed)).await);
    }
    assert!(met.is_superset(&["landed", "conflict", "rows locked"].into()), "only {met:?}");
}
