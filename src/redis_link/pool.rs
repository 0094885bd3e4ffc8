//! The connection pool of one Redis server.

use std::time::Duration;

use deadpool_redis::{Manager, Pool, Runtime};
use redis::{AsyncConnectionConfig, ConnectionAddr, ConnectionInfo};

/// Two for the current session, and two for calls that still hold the one before.
const SIZE: usize = 4;

pub struct NodePool {
    pub addr: ConnectionAddr,
    pub pool: Pool,
}

impl NodePool {
    pub fn new(node: ConnectionInfo, timeout: Duration) -> anyhow::Result<Self> {
        let addr = node.addr().clone();
        let pool = Pool::builder(Manager::new_with_config(node, timeouts(timeout))?)
            .max_size(SIZE)
            .wait_timeout(Some(timeout))
            .runtime(Runtime::Tokio1)
            .build()?;
        Ok(Self { addr, pool })
    }
}

/// These also bound the pool's own connects and health checks.
pub fn timeouts(timeout: Duration) -> AsyncConnectionConfig {
    AsyncConnectionConfig::new()
        .set_connection_timeout(Some(timeout))
        .set_response_timeout(Some(timeout))
}
