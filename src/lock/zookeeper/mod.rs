//! The lock as ephemeral nodes in ZooKeeper.

mod session;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use url::Url;
use zookeeper_client::{Acls, Client, CreateMode};

use self::session::{Session, node_name};
use super::{Down, Owner, Timing};
use crate::{
    domain::{Grant, LockKey},
    reconnect::{Reconnector, Server},
};

pub struct ZooKeeperLock {
    sessions: Reconnector<Session>,
}

impl ZooKeeperLock {
    pub async fn open(servers: &[String], prefix: &str, timing: Timing) -> anyhow::Result<Self> {
        ensure!(!servers.is_empty(), "the zookeeper lock needs its servers in lock_urls");
        for (server, number) in servers.iter().zip(1..) {
            let url = Url::parse(&format!("tcp://{server}")).ok();
            let bare = url.and_then(|url| Some(format!("{}:{}", url.host_str()?, url.port()?)));
            ensure!(bare.as_ref() == Some(server), "lock_urls, entry {number}: must be HOST:PORT");
        }
        let timeout = timing.lease / 2;
        let root = format!("/{}", node_name(prefix));
        let ensemble = Ensemble { servers: servers.join(","), root, timing, timeout };
        let name = format!("ZooKeeper at {}", ensemble.servers);
        let sessions = Reconnector::start(name, ensemble, timeout);
        sessions.await_first_try().await;
        Ok(Self { sessions })
    }

    pub fn is_up(&self) -> bool {
        self.sessions.is_up()
    }

    /// Any failure ends the session, and with it every node whose fate is unknown.
    pub async fn take(&self, owner: Owner, keys: &[LockKey]) -> Result<Vec<Grant>, Down> {
        // On a task of its own: a caller that went away would leave a node that no one knows of.
        let take = |session: Arc<Session>| async move {
            tokio::spawn(session.take(owner, keys.to_vec())).await?
        };
        self.sessions.call(take).await
    }

    pub async fn release(&self, owner: Owner, keys: &[LockKey]) {
        _ = self.sessions.call(|session| async move { session.release(owner, keys).await }).await;
    }
}

struct Ensemble {
    servers: String,
    root: String,
    timing: Timing,
    timeout: Duration,
}

impl Server for Ensemble {
    type Session = Session;

    async fn connect(&mut self) -> anyhow::Result<Session> {
        let connector = Client::connector().with_session_timeout(self.timing.lease);
        let client = connector.with_fail_eagerly().connect(&self.servers).await?;
        let persistent = CreateMode::Persistent.with_acls(Acls::anyone_all());
        let made = tokio::time::timeout(self.timeout, client.mkdir(&self.root, &persistent));
        made.await.context("no answer")??;
        Ok(Session::new(client, self.root.clone(), self.timing))
    }

    async fn check(&mut self, session: &Session) -> anyhow::Result<()> {
        tokio::time::timeout(self.timeout, session.drop_lapsed()).await.context("no answer")?
    }
}
