//! Stalls the real service from outside. It has no hooks, so its steps are seen, and held, on its
//! connections to Postgres and Redis.

use std::future::pending;

use tokio::sync::Mutex;

use super::{
    actor::{Actor, Answer, Job, Step},
    host::Host,
    real::Real,
};
use crate::{
    domain::{LockKey, Sku},
    local::{Gate, Proxy},
    settings::Settings,
};

/// More calls about one lock key than a sale that gets the lock ever makes.
const POLLING: usize = 10;

pub struct Wiretap {
    pub real: Real,
    postgres: Proxy,
    redis: Proxy,
    /// Held for the buyer whose commit is being watched.
    batch: Mutex<()>,
}

impl Wiretap {
    pub async fn start(mut settings: Settings) -> anyhow::Result<(Host, Self)> {
        let (postgres, redis);
        (postgres, settings.database_url) = Proxy::before(&settings.database_url)?;
        (redis, settings.redis_url) = Proxy::before(&settings.redis_url)?;
        if let Some(first) = settings.lock_urls.first_mut() {
            first.clone_from(&settings.redis_url);
        }
        let (host, real) = Real::start(settings).await?;
        Ok((host, Self { real, postgres, redis, batch: Mutex::new(()) }))
    }

    pub async fn run(&self, job: Job, sku: &Sku, actor: &Actor) -> anyhow::Result<Answer> {
        let batch = matches!(job, Job::Buy).then(|| self.batch.try_lock());
        if let Some(Err(_)) = batch {
            actor.waits("sends its order, behind the batch in flight");
            return self.real.run(job, sku).await;
        }
        let key = LockKey::Stock(sku.clone(), 0).to_string();
        let gate = actor.stall_after().map(|step| (step, self.gate(job, step, &key)));
        let stall = async {
            if let Some((step, (mut gate, what))) = gate {
                gate.reached().await;
                match actor.did(step, what).await {
                    Ok(()) => gate.release(),
                    Err(_) => {
                        actor.note("loses its connection to Postgres");
                        gate.cut();
                    }
                }
            }
            pending().await
        };
        let polling = async {
            if batch.is_some() {
                for _ in 0..POLLING {
                    self.redis.hold_request(key.as_bytes()).reached().await;
                }
                actor.waits("finds the lock taken, and keeps trying");
            }
            pending().await
        };
        tokio::select! {
            answer = self.real.run(job, sku) => answer,
            never = stall => never,
            never = polling => never,
        }
    }

    fn gate(&self, job: Job, step: Step, lock_key: &str) -> (Gate, &'static str) {
        match (job, step) {
            (Job::Look, _) => (
                self.postgres.hold_reply(b"flashstock:fill"),
                "misses the cache and reads the stock; the row is on the wire",
            ),
            (Job::Buy, Step::Locked) => (
                self.redis.hold_reply(lock_key.as_bytes()),
                "takes the lock; the reply is on the wire",
            ),
            (Job::Buy, Step::Releasing) => (
                self.redis.hold_request(b"\r\nrelease\r\n"),
                "takes the lock and commits; the release is on the wire",
            ),
            (Job::Buy, Step::Read) => (
                self.postgres.hold_request(b"flashstock:commit"),
                "takes the lock, loads and decides; the commit is on the wire",
            ),
            (Job::Buy, Step::Written) => (
                self.postgres.hold_reply(b"flashstock:commit"),
                "takes the lock and commits; the reply is on the wire",
            ),
        }
    }
}
