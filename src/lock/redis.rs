//! The lock on a Redis primary, which may have to wait for its replicas.

use std::time::Duration;

use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::{
    Down, Owner,
    node::{Node, Verb},
};
use crate::domain::{Grant, LockKey};

const REPLICA_RETRY: Duration = Duration::from_millis(250);

pub struct RedisLock {
    node: Node,
    replicas: u32,
    /// Runs while replicas are missing, so that batches do not each wait for them.
    awaiting_replicas: Mutex<Option<AbortOnDropHandle<()>>>,
}

impl RedisLock {
    pub async fn open(node: Node, replicas: u32) -> Self {
        node.link.await_first_try().await;
        Self { node, replicas, awaiting_replicas: Mutex::default() }
    }

    pub fn is_up(&self) -> bool {
        let task = self.awaiting_replicas.lock();
        self.node.link.is_up() && task.as_ref().is_none_or(AbortOnDropHandle::is_finished)
    }

    pub async fn take(&self, owner: Owner, keys: &[LockKey]) -> Result<Vec<Grant>, Down> {
        if !self.is_up() {
            return Err(Down);
        }
        let reply = self.node.run(Verb::Take, owner, keys, self.replicas).await?;
        if reply.replicated {
            return Ok(reply.granted);
        }
        let task = await_replicas(self.node.clone(), self.replicas, owner, keys.to_vec());
        *self.awaiting_replicas.lock() = Some(AbortOnDropHandle::new(tokio::spawn(task)));
        Err(Down)
    }

    pub async fn release(&self, owner: Owner, keys: &[LockKey]) {
        if self.is_up() {
            _ = self.node.run(Verb::Release, owner, keys, 0).await;
        }
    }
}

/// Gives back the keys that did not count, again and again until enough replicas confirm it.
async fn await_replicas(node: Node, replicas: u32, owner: Owner, keys: Vec<LockKey>) {
    tracing::warn!("fewer than lock_wait_replicas = {replicas} Redis replicas confirm the lock");
    while !node.run(Verb::Release, owner, &keys, replicas).await.is_ok_and(|it| it.replicated) {
        tokio::time::sleep(REPLICA_RETRY).await;
    }
    tracing::info!("the Redis replicas confirm the lock again");
}
