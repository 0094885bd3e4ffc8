//! Ports for servers that cannot be handed a listening socket.

use std::{
    collections::BTreeSet,
    net::{Ipv4Addr, SocketAddr, TcpStream},
    ops::Range,
};

use anyhow::Context;
use parking_lot::Mutex;

/// Below the range that kernels use for outgoing connections, so that none of those takes the
/// port while its server restarts.
const PORTS: Range<u16> = 10_000..20_000;
/// Redis Cluster's nodes talk to each other this far above their port.
const CLUSTER_BUS: u16 = 10_000;

/// A loopback port on which nothing listens, and which this process has not given out before.
pub fn free_port() -> anyhow::Result<u16> {
    static GIVEN: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    let mut given = GIVEN.lock();
    // A trial bind would do harm: a child forked meanwhile keeps the socket until it execs.
    let free = |port| TcpStream::connect(loopback(port)).is_err();
    PORTS
        .map(|_| rand::random_range(PORTS))
        .find(|&port| given.insert(port) && free(port) && free(port + CLUSTER_BUS))
        .with_context(|| format!("no free loopback port in {PORTS:?}"))
}

pub fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}
