//! A private Redis Cluster: three primaries with a replica each.

use std::path::Path;

use flashstock::internals::local::{Redis, until};

const SHARDS: usize = 3;
const SLOTS: usize = 16384;

pub struct Cluster {
    /// The primaries, then their replicas in the same order.
    pub nodes: Vec<Redis>,
}

impl Cluster {
    /// Returns once the Cluster could lose a primary.
    pub async fn start(folder: &Path) -> anyhow::Result<Self> {
        let args = ["--cluster-enabled", "yes", "--cluster-node-timeout", "1500"];
        // A replica that has had no byte of the stream is left out of the slot map.
        let args = [&args[..], &["--repl-ping-replica-period", "1"]].concat();
        let nodes = Redis::start_many(2 * SHARDS, folder, &args).await?;
        let (primaries, replicas) = nodes.split_at(SHARDS);

        for (shard, primary) in primaries.iter().enumerate() {
            let (first, last) = (shard * SLOTS / SHARDS, (shard + 1) * SLOTS / SHARDS - 1);
            let [first, last, epoch] = [first, last, shard + 1].map(|number| number.to_string());
            primary.query::<()>(&["CLUSTER", "ADDSLOTSRANGE", &first, &last]).await?;
            primary.query::<()>(&["CLUSTER", "SET-CONFIG-EPOCH", &epoch]).await?;
        }
        // Gossip would introduce them too, but slowly.
        for (index, node) in nodes.iter().enumerate() {
            for other in &nodes[..index] {
                let port = other.port().to_string();
                node.query::<()>(&["CLUSTER", "MEET", "127.0.0.1", &port]).await?;
            }
        }
        for (primary, replica) in primaries.iter().zip(replicas) {
            let id: String = primary.query(&["CLUSTER", "MYID"]).await?;
            until("a replica has met its primary", || async {
                Ok(replica.query::<()>(&["CLUSTER", "REPLICATE", &id]).await.is_ok())
            })
            .await?;
        }
        for replica in replicas {
            replica.wait_until_in_sync().await?;
        }
        for node in &nodes {
            until("the Cluster has formed", || async {
                let info: String = node.query(&["CLUSTER", "INFO"]).await?;
                let members: String = node.query(&["CLUSTER", "NODES"]).await?;
                Ok(info.contains("cluster_state:ok") && members.matches("slave").count() == SHARDS)
            })
            .await?;
        }
        Ok(Self { nodes })
    }

    pub fn url(&self) -> String {
        let [first, second, third] = [0, 1, 2].map(|index| self.nodes[index].addr());
        format!("redis+cluster://{first}?node={second}&node={third}")
    }

    /// The index in `nodes` of the primary that was given `key`'s slot at the start.
    pub async fn first_owner(&self, key: &str) -> anyhow::Result<usize> {
        let slot: usize = self.nodes[0].query(&["CLUSTER", "KEYSLOT", key]).await?;
        Ok((1..SHARDS).filter(|shard| slot >= shard * SLOTS / SHARDS).count())
    }
}
