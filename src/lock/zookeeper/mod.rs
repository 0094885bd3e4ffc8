//! The lock as ephemeral nodes in ZooKeeper.

mod session;

use std::time::Duration;

use anyhow::{Context, ensure};
use url::Url;
use zookeeper_client::{Acls, Client, CreateMode};

use self::session::{Session, node_name};
use super::{Down, Owner, Terms};
use crate::{
    breaker::{Breaker, Remote},
    domain::{Grant, LockKey},
};

pub struct ZooKeeperLock {
    breaker: Breaker<Session>,
}

impl ZooKeeperLock {
    pub async fn open(servers: &[String], prefix: &str, terms: Terms) -> anyhow::Result<Self> {
        ensure!(!servers.is_empty(), "the zookeeper lock needs its servers in lock_urls");
        for (server, number) in servers.iter().zip(1..) {
            let url = Url::parse(&format!("tcp://{server}")).ok();
            let bare = url.and_then(|url| Some(format!("{}:{}", url.host_str()?, url.port()?)));
            ensure!(bare.as_ref() == Some(server), "lock_urls, entry {number}: must be HOST:PORT");
        }
        let timeout = terms.lease / 2;
        let root = format!("/{}", node_name(prefix));
        let ensemble = Ensemble { servers: servers.join(","), root, terms, timeout };
        let name = format!("ZooKeeper at {}", ensemble.servers);
        let breaker = Breaker::start(name, ensemble, timeout);
        _ = breaker.session().await;
        Ok(Self { breaker })
    }

    pub fn is_up(&self) -> bool {
        self.breaker.is_up()
    }

    /// After any failure the breaker drops the session, and with it every node whose fate is unknown.
    pub async fn take(&self, owner: Owner, keys: &[LockKey]) -> Result<Vec<Grant>, Down> {
        let session = self.breaker.session().await?;
        // On a task of its own: a caller that went away would leave a node that no one knows of.
        let taking = tokio::spawn(session.clone().take(owner, keys.to_vec()));
        self.breaker.guard(&session, async { taking.await? }).await
    }

    pub async fn release(&self, owner: Owner, keys: &[LockKey]) {
        if let Ok(session) = self.breaker.session().await {
            _ = self.breaker.guard(&session, session.release(owner, keys)).await;
        }
    }
}

struct Ensemble {
    servers: String,
    root: String,
    terms: Terms,
    timeout: Duration,
}

impl Remote for Ensemble {
    type Session = Session;

    async fn connect(&mut self) -> anyhow::Result<Session> {
        let connector = Client::connector().with_session_timeout(self.terms.lease);
        let client = connector.with_fail_eagerly().connect(&self.servers).await?;
        let persistent = CreateMode::Persistent.with_acls(Acls::anyone_all());
        let made = tokio::time::timeout(self.timeout, client.mkdir(&self.root, &persistent));
        made.await.context("no answer")??;
        Ok(Session::new(client, self.root.clone(), self.terms))
    }

    async fn check(&mut self, session: &Session) -> anyhow::Result<()> {
        tokio::time::timeout(self.timeout, session.drop_lapsed()).await.context("no answer")?
    }
}
