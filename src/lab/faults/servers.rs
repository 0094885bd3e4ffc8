//! Faults of Redis itself. No lease runs out here: Redis forgets a lock that is still valid.

use super::buyers::{self, holder, overtaker};
use crate::{
    lab::{actor::Step, stage::Stage},
    local::Proxy,
};

/// Replication is asynchronous, so a primary can grant a lock and die before its replica hears.
pub async fn failover(stage: &mut Stage) -> anyhow::Result<()> {
    let replication = Proxy::start(stage.nodes[0].addr())?;
    stage.add_replica(replication.addr().port()).await?;
    replication.set_down(true);
    stage.note("cuts the replica off from its primary");
    let one = stage.open(1).await?;
    let a = holder(&one, 'A', Step::Read).await?;
    stage.nodes[0].kill();
    stage.nodes[1].query::<()>(&["REPLICAOF", "NO", "ONE"]).await?;
    stage.note("kills the primary, promotes the replica, and starts instance 2 on it");
    stage.settings.redis_url = stage.nodes[1].url();
    let b = overtaker(&*stage.instance().await?).await?;
    stage.finish([a, b]).await
}

pub async fn two_nodes_down(stage: &mut Stage) -> anyhow::Result<()> {
    kill_two(stage);
    buyers::crowd(stage, 5, 10, 2).await
}

/// A's majority is nodes 1, 2 and 3. Node 1 forgets that, and B's majority is 1, 4 and 5.
pub async fn node_restarts_empty(stage: &mut Stage) -> anyhow::Result<()> {
    kill_two(stage);
    let one = stage.open(1).await?;
    let a = holder(&one, 'A', Step::Read).await?;
    for node in [0, 3, 4] {
        stage.nodes[node].restart().await?;
    }
    stage.note("restarts node 1 empty, and brings back nodes 4 and 5");
    let b = overtaker(&*stage.instance().await?).await?;
    stage.finish([a, b]).await
}

fn kill_two(stage: &mut Stage) {
    stage.nodes[3].kill();
    stage.nodes[4].kill();
    stage.note("kills Redis nodes 4 and 5");
}
