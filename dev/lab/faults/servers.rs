//! Faults of Redis itself. No lease runs out here: Redis forgets a lock that is still valid.

use super::buyers::{self, holder, overtaker};
use crate::{
    lab::{testbed::Testbed, tracer::Step},
    local::Proxy,
};

/// Replication is asynchronous, so a primary can grant a lock and die before its replica hears.
pub async fn failover(testbed: &mut Testbed) -> anyhow::Result<()> {
    let replication = Proxy::start(testbed.nodes[0].addr())?;
    testbed.add_replica(replication.addr().port()).await?;
    replication.set_down(true);
    testbed.note("cuts the replica off from its primary");
    let one = testbed.open(1).await?;
    let a = holder(&one, 'A', Step::Read).await?;
    testbed.nodes[0].kill();
    testbed.nodes[1].query::<()>(&["REPLICAOF", "NO", "ONE"]).await?;
    testbed.note("kills the primary, promotes the replica, and starts instance 2 on it");
    testbed.settings.redis_url = testbed.nodes[1].url();
    let b = overtaker(&*testbed.instance().await?).await?;
    testbed.finish([a, b]).await
}

pub async fn two_nodes_down(testbed: &mut Testbed) -> anyhow::Result<()> {
    kill_two(testbed);
    buyers::crowd(testbed, 5, 10, 2).await
}

/// A's majority is nodes 1, 2 and 3. Node 1 forgets that, and B's majority is 1, 4 and 5.
pub async fn node_restarts_empty(testbed: &mut Testbed) -> anyhow::Result<()> {
    kill_two(testbed);
    let one = testbed.open(1).await?;
    let a = holder(&one, 'A', Step::Read).await?;
    for node in [0, 3, 4] {
        testbed.nodes[node].restart().await?;
    }
    testbed.note("restarts node 1 empty, and brings back nodes 4 and 5");
    let b = overtaker(&*testbed.instance().await?).await?;
    testbed.finish([a, b]).await
}

fn kill_two(testbed: &mut Testbed) {
    testbed.nodes[3].kill();
    testbed.nodes[4].kill();
    testbed.note("kills Redis nodes 4 and 5");
}
