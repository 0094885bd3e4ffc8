//! A private Redis primary with two replicas, watched by three Sentinels.

use std::{collections::HashMap, fs, path::Path};

use anyhow::Context;
use flashstock::internals::local::{Redis, free_port, until};

const SERVICE: &str = "main";

/// One Sentinel. `config` holds its `sentinel monitor` lines and the like.
pub async fn start_sentinel(folder: &Path, config: &str) -> anyhow::Result<Redis> {
    let port = free_port()?;
    fs::create_dir_all(folder)?;
    fs::write(folder.join("sentinel.conf"), format!("bind 127.0.0.1\nport {port}\n{config}"))?;
    Redis::launch(port, folder, &["sentinel.conf", "--sentinel"], "Sentinel ID is").await
}

pub struct SentinelGroup {
    /// The first is the primary until a failover.
    pub nodes: Vec<Redis>,
    pub sentinels: Vec<Redis>,
}

impl SentinelGroup {
    /// Returns once the group could fail over.
    pub async fn start(folder: &Path) -> anyhow::Result<Self> {
        let nodes = Redis::start_many(3, folder, &[]).await?;
        let port = nodes[0].port().to_string();
        for replica in &nodes[1..] {
            replica.query::<()>(&["REPLICAOF", "127.0.0.1", &port]).await?;
        }
        for replica in &nodes[1..] {
            replica.wait_until_in_sync().await?;
        }

        let config = format!(
            "sentinel monitor {SERVICE} 127.0.0.1 {port} 2\n\
             sentinel down-after-milliseconds {SERVICE} 1500\n\
             sentinel failover-timeout {SERVICE} 3000\n"
        );
        let mut sentinels = Vec::new();
        for number in 0..3 {
            let folder = folder.join(format!("sentinel-{number}"));
            sentinels.push(start_sentinel(&folder, &config).await?);
        }
        for sentinel in &sentinels {
            until("the Sentinels know each other and the replicas", || async {
                let facts: HashMap<String, String> =
                    sentinel.query(&["SENTINEL", "MASTER", SERVICE]).await?;
                let two = |name| facts.get(name).is_some_and(|count| count == "2");
                Ok(two("num-other-sentinels") && two("num-slaves"))
            })
            .await?;
        }
        Ok(Self { nodes, sentinels })
    }

    pub fn url(&self) -> String {
        let [first, second, third] = [0, 1, 2].map(|index| self.sentinels[index].addr());
        format!("redis+sentinel://{first}/{SERVICE}?node={second}&node={third}")
    }

    /// The index in `nodes` of the primary, by the first Sentinel's account.
    pub async fn primary(&self) -> anyhow::Result<usize> {
        let question = ["SENTINEL", "GET-MASTER-ADDR-BY-NAME", SERVICE];
        let (_, port): (String, u16) = self.sentinels[0].query(&question).await?;
        self.nodes.iter().position(|node| node.port() == port).context("an unknown primary")
    }

    /// Has a replica promoted while the primary is alive and well.
    pub async fn switch_over(&self) -> anyhow::Result<()> {
        // Refused until the Sentinel has heard from a replica.
        let order = ["SENTINEL", "FAILOVER", SERVICE];
        until("a failover starts", || async {
            Ok(self.sentinels[0].query::<()>(&order).await.is_ok())
        })
        .await
    }
}
