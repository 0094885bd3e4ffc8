//! Starts the servers that only the tests and the benchmark need. Both include this folder.

mod cluster;
mod lock_servers;
mod sentinel;
mod standby;
mod zookeeper;

pub use cluster::Cluster;
pub use lock_servers::{LockServers, Topology};
pub use sentinel::{SentinelGroup, start_sentinel};
pub use standby::Replication;
