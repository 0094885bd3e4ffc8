//! Which strategy meets which fault, and the running of them. No outcome is written down here.

use std::time::Duration;

use anyhow::{Context, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};

use super::{
    faults::Fault::{self, *},
    report::{Finding, Tally},
    strategy::{FLASHSTOCK, Strategy},
    testbed::Testbed,
};
use crate::{
    local::{self, Postgres, Scratch},
    settings::LockKind,
};

/// Experiments spend their time waiting for leases and TTLs, so several fit in one core.
const AT_ONCE: usize = 8;
const TIME_LIMIT: Duration = Duration::from_secs(120);

const EVERY_STOCK_FAULT: &[Fault] = &[
    Concurrency,
    SecondInstance,
    Contention,
    HolderFails,
    HolderDies,
    DiesAfterLocking,
    SlowWork,
    LateRelease,
    PausedRelease,
    FrozenHolder,
    Failover,
    TwoNodesDown,
    NodeRestartsEmpty,
];

/// Most steps first meet the fault that broke the step before, then their own.
const PLAN: &[(&str, &[Fault])] = &[
    ("read-subtract-write", &[Concurrency]),
    ("redis-get-set", &[Concurrency]),
    ("decrement", &[Concurrency]),
    ("decrement-checked", &[Concurrency]),
    ("mutex", &[Concurrency, SecondInstance]),
    ("setnx", &[SecondInstance, HolderFails, HolderDies]),
    ("setnx-expire", &[HolderDies, DiesAfterLocking]),
    ("blind-del", &[DiesAfterLocking, SlowWork, LateRelease]),
    ("get-then-del", &[LateRelease, PausedRelease]),
    ("atomic-release", &[PausedRelease, SlowWork]),
    ("try-once", &[Contention]),
    ("watchdog", &[SlowWork, FrozenHolder, Failover]),
    ("redlock", &[TwoNodesDown, NodeRestartsEmpty]),
    ("fenced-lock", EVERY_STOCK_FAULT),
    (FLASHSTOCK, EVERY_STOCK_FAULT),
    ("update-on-write", &[StalledWriter, StalledReader]),
    ("delete-on-write", &[StalledWriter, StalledReader]),
    ("double-delete", &[StalledWriter, StalledReader, LongStalledReader]),
    ("key-queue", &[StalledWriter, StalledReader, StalledReaderTwoInstances]),
    ("locked-fill", &[StalledWriter, StalledReaderTwoInstances, FrozenReader]),
    (
        FLASHSTOCK,
        &[StalledWriter, StalledReader, StalledReaderTwoInstances, LongStalledReader, FrozenReader],
    ),
];

/// The names of those that `flashstock lab` tries on it.
pub fn faults_of(strategy: &str) -> Vec<&'static str> {
    let planned = PLAN.iter().filter(|(name, _)| *name == strategy);
    planned.flat_map(|(_, faults)| faults.iter().map(|fault| fault.name())).collect()
}

#[derive(Clone, Copy)]
pub struct Experiment {
    strategy: &'static str,
    fault: Fault,
}

impl Experiment {
    /// The experiments on one strategy, or all of them.
    pub fn select(name: Option<&str>) -> anyhow::Result<Vec<Self>> {
        let all = PLAN.iter().flat_map(|&(strategy, faults)| {
            faults.iter().map(move |&fault| Self { strategy, fault })
        });
        let chosen: Vec<_> =
            all.filter(|each| name.is_none_or(|name| name == each.strategy)).collect();
        let textbook = PLAN.iter().map(|(name, _)| *name).filter(|name| *name != FLASHSTOCK);
        ensure!(
            !chosen.is_empty(),
            "no strategy is named {:?}; there are {}, {FLASHSTOCK}",
            name.unwrap_or_default(),
            textbook.collect::<Vec<_>>().join(", ")
        );
        Ok(chosen)
    }

    async fn run(self, number: usize, database_url: &str) -> anyhow::Result<Finding> {
        let Self { strategy, fault } = self;
        let lock = if fault.needs_redlock() { LockKind::Redlock } else { LockKind::Redis };
        let subject = Strategy::named(strategy);
        let mut testbed =
            Testbed::start(number, database_url, subject, lock, fault.lease()).await?;
        let inject = async {
            fault.inject(&mut testbed).await?;
            testbed.close().await
        };
        let books =
            tokio::time::timeout(TIME_LIMIT, inject).await.context("it did not end").flatten();
        let books = books.with_context(|| format!("after this:\n{}", testbed.timeline))?;
        let tally = Tally::of(books, testbed.turned_away);
        Ok(Finding {
            strategy,
            fault: fault.name(),
            tally,
            cache: testbed.staleness,
            timeline: testbed.timeline,
        })
    }
}

/// Runs them on a throwaway Postgres, calling `done` as each ends.
pub async fn run(
    experiments: &[Experiment],
    done: impl Fn(&Finding),
) -> anyhow::Result<Vec<Finding>> {
    local::install_missing().await?;
    let folder = Scratch::new()?;
    let postgres =
        Postgres::start(&folder.path().join("postgres"), &["max_connections=400"]).await?;
    let url = &postgres.url();
    let done = &done;
    let runs =
        stream::iter(experiments.iter().enumerate()).map(|(number, experiment)| async move {
            let strategy = experiment.strategy;
            let fault = experiment.fault.name();
            let finding = experiment
                .run(number, url)
                .await
                .with_context(|| format!("{strategy}, {fault}"))?;
            done(&finding);
            anyhow::Ok((number, finding))
        });
    let mut findings: Vec<_> = runs.buffer_unordered(AT_ONCE).try_collect().await?;
    findings.sort_by_key(|(number, _)| *number);
    Ok(findings.into_iter().map(|(_, finding)| finding).collect())
}
