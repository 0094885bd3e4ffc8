//! The shops behind the routes, each opened when it is first needed.

use std::sync::Arc;

use anyhow::Context;
use tokio::sync::OnceCell;

use crate::{
    lab::{
        shop::Shop,
        strategy::{REDLOCK, REDLOCK_NODES, Strategy},
    },
    local::{Redis, Scratch},
    settings::{LockKind, Settings},
};

pub struct Shops {
    pub settings: Settings,
    usual: OnceCell<Arc<Shop>>,
    /// For a service that has no Redlock of its own. The nodes stop with the service.
    redlock: OnceCell<(Arc<Shop>, Vec<Redis>, Scratch)>,
}

impl Shops {
    pub fn new(settings: Settings) -> Self {
        Self { settings, usual: OnceCell::new(), redlock: OnceCell::new() }
    }

    pub async fn of(&self, strategy: &Strategy) -> anyhow::Result<Arc<Shop>> {
        let shop = if strategy.name == REDLOCK && self.settings.lock != LockKind::Redlock {
            self.redlock.get_or_try_init(|| self.open_redlock()).await.map(|(shop, ..)| shop)
        } else {
            self.usual.get_or_try_init(|| Shop::open(self.settings.clone())).await
        };
        shop.cloned()
    }

    async fn open_redlock(&self) -> anyhow::Result<(Arc<Shop>, Vec<Redis>, Scratch)> {
        let folder = Scratch::new()?;
        let nodes = Redis::start_many(REDLOCK_NODES, folder.path(), &[]).await;
        let nodes = nodes.context("cannot start Redis nodes for Redlock")?;
        let settings = Settings {
            lock: LockKind::Redlock,
            lock_urls: nodes.iter().map(Redis::url).collect(),
            lock_wait_replicas: 0,
            ..self.settings.clone()
        };
        Ok((Shop::open(settings).await?, nodes, folder))
    }
}
