//! Asks the Sentinels where the primary is.

use std::{collections::HashMap, time::Duration};

use anyhow::{Context, anyhow};
use futures_util::future::join_all;
use redis::{Client, ConnectionInfo, RedisConnectionInfo, RedisResult, aio::MultiplexedConnection};

use super::{address::moved, pool::timeouts};

pub struct Sentinels {
    service: String,
    /// Carries the data nodes' login and TLS settings.
    template: ConnectionInfo,
    sentinels: Vec<Sentinel>,
    timeout: Duration,
}

struct Sentinel {
    client: Client,
    connection: Option<MultiplexedConnection>,
}

struct Opinion {
    epoch: u64,
    host: String,
    port: u16,
}

impl Sentinels {
    pub fn new(
        nodes: &[ConnectionInfo],
        service: String,
        login: &RedisConnectionInfo,
        timeout: Duration,
    ) -> RedisResult<Self> {
        let sentinels = nodes.iter().map(|node| {
            let client = Client::open(node.clone().set_redis_settings(login.clone()))?;
            Ok(Sentinel { client, connection: None })
        });
        let sentinels = sentinels.collect::<RedisResult<_>>()?;
        Ok(Self { service, template: nodes[0].clone(), sentinels, timeout })
    }

    /// Each failover raises the epoch, so a Sentinel that missed one is outvoted by any that did not.
    pub async fn primary(&mut self) -> anyhow::Result<ConnectionInfo> {
        let asked = self.sentinels.iter_mut().map(|each| each.ask(&self.service, self.timeout));
        let opinions = join_all(asked).await.into_iter();
        let newest = opinions.max_by_key(|opinion| opinion.as_ref().ok().map(|it| it.epoch));
        let newest = newest.unwrap_or_else(|| Err(anyhow!("none is listed")));
        let newest =
            newest.map_err(|why| anyhow!("no Sentinel knows `{}`: {why}", self.service))?;
        Ok(moved(&self.template, &newest.host, newest.port))
    }
}

impl Sentinel {
    async fn ask(&mut self, service: &str, timeout: Duration) -> anyhow::Result<Opinion> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                self.client.get_multiplexed_async_connection_with_config(&timeouts(timeout)).await?
            }
        };
        // During a failover MASTER has the new epoch but still the old address.
        let mut questions = redis::pipe();
        questions.cmd("SENTINEL").arg("MASTER").arg(service);
        questions.cmd("SENTINEL").arg("GET-MASTER-ADDR-BY-NAME").arg(service);
        let (facts, (host, port)): (HashMap<String, String>, (String, u16)) =
            questions.query_async(&mut connection).await?;
        self.connection = Some(connection);
        let epoch = facts.get("config-epoch").context("no config-epoch")?.parse()?;
        Ok(Opinion { epoch, host, port })
    }
}
