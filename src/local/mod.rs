//! Private Postgres and Redis servers on loopback, for `dev`, `lab` and the tests.
//!
//! Every handle stops its server when dropped, belongs to no async runtime, and leaves nothing
//! running if this process is killed.

mod account;
mod cluster;
mod install;
mod lock_servers;
mod port;
mod postgres;
mod process;
mod programs;
mod proxy;
mod redis;
mod scratch;
mod sentinel;
mod standby;
mod undertaker;
mod zookeeper;

pub use self::redis::Redis;
pub use cluster::Cluster;
pub use install::install_missing;
pub use lock_servers::{LockServers, Topology};
pub use port::free_port;
pub use postgres::Postgres;
pub use process::Process;
pub use proxy::{Gate, Proxy};
pub use scratch::Scratch;
pub use sentinel::SentinelGroup;
pub use zookeeper::ZooKeeper;
