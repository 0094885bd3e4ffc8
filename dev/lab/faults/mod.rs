//! The faults. Each is one script, run unchanged against every strategy that meets it. A script
//! decides when things happen and what breaks, never what is read, written or answered.

mod buyers;
mod readers;
mod servers;

use std::time::Duration;

use self::buyers::Pause;
use super::{
    testbed::{LONG_LEASE, SHORT_LEASE, Testbed},
    tracer::Step,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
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
    StalledWriter,
    StalledReader,
    StalledReaderTwoInstances,
    LongStalledReader,
    FrozenReader,
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::Concurrency => "concurrency",
            Self::SecondInstance => "a second instance",
            Self::Contention => "contention",
            Self::HolderFails => "the holder fails",
            Self::HolderDies => "the holder dies",
            Self::DiesAfterLocking => "death right after locking",
            Self::SlowWork => "work outlasts the lease",
            Self::LateRelease => "the lease ends before the release",
            Self::PausedRelease => "a pause inside the release",
            Self::FrozenHolder => "a frozen holder",
            Self::Failover => "failover loses the lock",
            Self::TwoNodesDown => "two of five nodes down",
            Self::NodeRestartsEmpty => "a node restarts empty",
            Self::StalledWriter => "a stalled writer",
            Self::StalledReader => "a stalled reader",
            Self::StalledReaderTwoInstances => "a stalled reader, two instances",
            Self::LongStalledReader => "a reader stalled past the delay",
            Self::FrozenReader => "a reader frozen past the lease",
        }
    }

    pub fn needs_redlock(self) -> bool {
        matches!(self, Self::TwoNodesDown | Self::NodeRestartsEmpty)
    }

    pub fn lease(self) -> Duration {
        match self {
            Self::HolderFails
            | Self::HolderDies
            | Self::DiesAfterLocking
            | Self::SlowWork
            | Self::LateRelease
            | Self::PausedRelease
            | Self::FrozenHolder
            | Self::FrozenReader => SHORT_LEASE,
            _ => LONG_LEASE,
        }
    }

    pub async fn inject(self, testbed: &mut Testbed) -> anyhow::Result<()> {
        match self {
            Self::Concurrency => buyers::crowd(testbed, 5, 10, 1).await,
            Self::SecondInstance => buyers::crowd(testbed, 1, 2, 2).await,
            Self::Contention => buyers::crowd(testbed, 5, 5, 1).await,
            Self::HolderFails => buyers::holder_fails(testbed).await,
            Self::HolderDies => buyers::holder_dies(testbed, Step::Read).await,
            Self::DiesAfterLocking => buyers::holder_dies(testbed, Step::Locked).await,
            Self::SlowWork => buyers::slow_holder(testbed, Pause::Slow).await,
            Self::FrozenHolder => buyers::slow_holder(testbed, Pause::Frozen).await,
            Self::LateRelease => buyers::late_release(testbed, Step::Written).await,
            Self::PausedRelease => buyers::late_release(testbed, Step::Releasing).await,
            Self::Failover => servers::failover(testbed).await,
            Self::TwoNodesDown => servers::two_nodes_down(testbed).await,
            Self::NodeRestartsEmpty => servers::node_restarts_empty(testbed).await,
            Self::StalledWriter => readers::stalled_writer(testbed).await,
            Self::StalledReader => readers::stalled_reader(testbed, 1, None).await,
            Self::StalledReaderTwoInstances => readers::stalled_reader(testbed, 2, None).await,
            Self::LongStalledReader => readers::stalled_reader(testbed, 2, Some(Pause::Slow)).await,
            Self::FrozenReader => readers::stalled_reader(testbed, 2, Some(Pause::Frozen)).await,
        }
    }
}
