//! The servers, Postgres apart, that the service needs on each lock backend.

use std::path::Path;

use flashstock::internals::{LockKind, Settings, local::Redis};

use super::{cluster::Cluster, sentinel::SentinelGroup, zookeeper::ZooKeeper};

const REDLOCK_NODES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Redis,
    Sentinel,
    Cluster,
    Redlock,
    Postgres,
    Zookeeper,
}

pub enum LockServers {
    Redis(Redis),
    Sentinel(SentinelGroup),
    Cluster(Cluster),
    Redlock { cache: Redis, nodes: Vec<Redis> },
    Postgres { cache: Redis },
    Zookeeper { cache: Redis, server: ZooKeeper },
}

impl LockServers {
    pub async fn start(topology: Topology, folder: &Path) -> anyhow::Result<Self> {
        let redis = || async { Redis::start(&folder.join("redis"), &[]).await };
        Ok(match topology {
            Topology::Redis => Self::Redis(redis().await?),
            Topology::Sentinel => Self::Sentinel(SentinelGroup::start(folder).await?),
            Topology::Cluster => Self::Cluster(Cluster::start(folder).await?),
            Topology::Redlock => {
                let nodes = Redis::start_many(REDLOCK_NODES, folder, &[]).await?;
                Self::Redlock { cache: redis().await?, nodes }
            }
            Topology::Postgres => Self::Postgres { cache: redis().await? },
            Topology::Zookeeper => {
                let server = ZooKeeper::start(&folder.join("zookeeper")).await?;
                Self::Zookeeper { cache: redis().await?, server }
            }
        })
    }

    pub fn lock(&self) -> LockKind {
        match self {
            Self::Redis(_) | Self::Sentinel(_) | Self::Cluster(_) => LockKind::Redis,
            Self::Redlock { .. } => LockKind::Redlock,
            Self::Postgres { .. } => LockKind::Postgres,
            Self::Zookeeper { .. } => LockKind::Zookeeper,
        }
    }

    pub fn redis_url(&self) -> String {
        match self {
            Self::Sentinel(group) => group.url(),
            Self::Cluster(cluster) => cluster.url(),
            Self::Redis(cache)
            | Self::Redlock { cache, .. }
            | Self::Postgres { cache }
            | Self::Zookeeper { cache, .. } => cache.url(),
        }
    }

    pub fn lock_urls(&self) -> Vec<String> {
        match self {
            Self::Redlock { nodes, .. } => nodes.iter().map(Redis::url).collect(),
            Self::Zookeeper { server, .. } => vec![server.addr().to_string()],
            _ => Vec::new(),
        }
    }

    /// The default settings, pointed at these servers.
    pub fn settings(&self) -> Settings {
        let (lock, redis_url, lock_urls) = (self.lock(), self.redis_url(), self.lock_urls());
        Settings { lock, redis_url, lock_urls, ..Settings::default() }
    }
}
