//! The workloads. Each starts what it needs, measures once and checks its books.

mod lapse;
mod memory;
mod orders;
mod overload;
mod reads;
mod stored;

use std::{fmt, time::Duration};

use clap::ValueEnum;

use crate::{pgbench::guarded_update, rig::Rig, starters::Topology, wrk::CONNECTIONS};

pub type Figures = Vec<(&'static str, f64)>;

/// In the order in which they run, each yardstick close to what it is held against.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Row {
    LockPerOrder,
    OneConnection,
    Sql,
    Hot,
    Limit,
    Spread,
    Carts,
    TwoInstances,
    LockSentinel,
    LockCluster,
    LockRedlock,
    LockPostgres,
    LockZookeeper,
    SoldOut,
    Idle,
    Stock,
    FarSql,
    Far,
    FarCrowd,
    Unsplit,
    Segments,
    Memory,
    Lapse,
    Crowd,
    Overload,
    Stored,
    Soak,
}

const FAR: Duration = Duration::from_millis(1);
const VERY_FAR: Duration = Duration::from_millis(5);

impl Row {
    /// ZooKeeper needs a binary with its feature, and the soak takes as long as all the rest.
    pub fn usual() -> Vec<Self> {
        let all = Self::value_variants().iter().copied();
        all.filter(|row| ![Self::LockZookeeper, Self::Soak].contains(row)).collect()
    }

    pub async fn measure(self, rig: &Rig) -> anyhow::Result<Figures> {
        match self {
            Self::LockPerOrder => orders::lock_per_order(rig).await,
            Self::OneConnection => orders::hot(rig, Duration::ZERO, 1).await,
            Self::Sql => guarded_update(rig, Duration::ZERO).await,
            Self::Hot => orders::hot(rig, Duration::ZERO, CONNECTIONS).await,
            Self::Limit => orders::limit(rig).await,
            Self::Spread => orders::spread(rig).await,
            Self::Carts => orders::carts(rig).await,
            Self::TwoInstances => orders::two_instances(rig, Topology::Redis).await,
            Self::LockSentinel => orders::two_instances(rig, Topology::Sentinel).await,
            Self::LockCluster => orders::two_instances(rig, Topology::Cluster).await,
            Self::LockRedlock => orders::two_instances(rig, Topology::Redlock).await,
            Self::LockPostgres => orders::two_instances(rig, Topology::Postgres).await,
            Self::LockZookeeper => orders::two_instances(rig, Topology::Zookeeper).await,
            Self::SoldOut => reads::sold_out(rig).await,
            Self::Idle => reads::get(rig, "/healthz").await,
            Self::Stock => reads::get(rig, "/stock/hot").await,
            Self::FarSql => guarded_update(rig, FAR).await,
            Self::Far => orders::hot(rig, FAR, CONNECTIONS).await,
            Self::FarCrowd => orders::hot(rig, FAR, 4 * CONNECTIONS).await,
            Self::Unsplit => orders::segments(rig, 1).await,
            Self::Segments => orders::segments(rig, 8).await,
            Self::Memory => memory::resident(rig, rig.args.seconds).await,
            Self::Lapse => lapse::together(rig).await,
            Self::Crowd => overload::crowd(rig).await,
            Self::Overload => overload::tenfold(rig).await,
            Self::Stored => stored::large_database(rig).await,
            Self::Soak => memory::resident(rig, rig.args.soak_seconds).await,
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
