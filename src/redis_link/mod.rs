//! The connection to Redis that the lock and the cache share, behind one circuit breaker.
//!
//! A call that fails may still have run, and a Cluster may run one twice: scripts must be idempotent.

mod address;
mod connection;
mod pool;
mod script;
mod sentinel;
mod topology;

use std::{sync::Arc, time::Duration};

use redis::{FromRedisValue, Script};
use tokio::runtime::Handle;

pub(crate) use self::script::ScriptCall;
use self::{
    address::{Address, Form},
    topology::{Servers, Session, Topology, delete_each},
};
use crate::breaker::{Breaker, Down};

#[derive(Clone)]
pub struct RedisLink {
    breaker: Arc<Breaker<Session>>,
    server: Option<Arc<str>>,
    timeout: Duration,
}

impl RedisLink {
    /// Fails only on a bad URL. It connects in the background, so it needs a Tokio runtime.
    pub fn open(url: &str, timeout: Duration) -> anyhow::Result<Self> {
        Self::open_with_lock_on(Handle::current(), url, timeout)
    }

    pub fn open_with_lock_on(
        lock_runtime: Handle,
        url: &str,
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        let address = Address::parse(url)?;
        let first = address.nodes[0].addr().to_string();
        let server = matches!(address.form, Form::Single).then(|| first.as_str().into());
        let servers = Servers { topology: Topology::new(address, timeout)?, lock_runtime };
        let breaker = Breaker::start(format!("Redis at {first}"), servers, timeout);
        Ok(Self { breaker: Arc::new(breaker), server, timeout })
    }

    pub fn is_up(&self) -> bool {
        self.breaker.is_up()
    }

    /// Returns once `is_up` is a finding and no longer a hope.
    pub async fn await_first_try(&self) {
        _ = self.breaker.session().await;
    }

    /// The host and port, unless the link is to Sentinels or a Cluster.
    pub(crate) fn server(&self) -> Option<&str> {
        self.server.as_deref()
    }

    /// In a Cluster, `keys` must share a slot.
    pub async fn script<T: FromRedisValue>(
        &self,
        script: &Script,
        keys: &[&str],
        args: &[&[u8]],
    ) -> Result<T, Down> {
        let session = self.breaker.session().await?;
        let mut connection = session.cache.share(keys.first().copied());
        self.breaker.guard(&session, ScriptCall { script, keys, args }.run(&mut connection)).await
    }

    /// In a Cluster, `keys` may lie in any slots.
    pub async fn delete(&self, keys: &[String]) -> Result<(), Down> {
        if keys.is_empty() {
            return Ok(());
        }
        let session = self.breaker.session().await?;
        let mut connection = session.cache.share(None);
        if session.is_sharded {
            return self
                .breaker
                .guard(&session, delete_each(keys).exec_async(&mut connection))
                .await;
        }
        self.breaker.guard(&session, redis::cmd("DEL").arg(keys).exec_async(&mut connection)).await
    }

    /// Runs a script on the lock's connection, and says whether `replicas` replicas have its writes.
    ///
    /// If the call fails, the script is sent again with the arguments `undo`, and not waited for. A
    /// server that was only slow then runs one straight after the other.
    pub(crate) async fn lock_script<T: FromRedisValue>(
        &self,
        call: ScriptCall<'_>,
        replicas: u32,
        undo: Option<&[&[u8]]>,
    ) -> Result<(T, bool), Down> {
        let session = self.breaker.session().await?;
        let mut connection = session.lock.share(call.keys.first().copied());
        // The batcher's WAIT may queue behind the sweeper's, and both must end within the timeout.
        let run = call.run_replicated(&mut connection, replicas, self.timeout / 4);
        let answer = self.breaker.guard(&session, run).await;
        if let (Err(_), Some(args)) = (&answer, undo) {
            let undo = ScriptCall { args, ..call }.command();
            tokio::spawn(async move { _ = undo.exec_async(&mut connection).await });
        }
        answer
    }
}
