//! Stalls the real service from outside. It has no hooks, so its steps are seen, and held, on its
//! connections to Postgres and Redis.

use std::future::pending;

use futures_util::FutureExt;
use tokio::sync::Mutex;

use super::{
    host::Host,
    real_service::RealService,
    tracer::{Intent, Step, Told, Tracer},
};
use crate::{
    domain::{LockKey, Sku},
    local::{Gate, Proxy},
    settings::Settings,
};

/// More calls about one lock key than a sale that gets the lock ever makes.
const POLLING: usize = 10;
const RELEASE: &[u8] = b"\r\nrelease\r\n";

pub struct ProxiedService {
    pub real: RealService,
    postgres: Proxy,
    redis: Proxy,
    /// Held for the buyer whose commit is being watched.
    batch: Mutex<()>,
}

impl ProxiedService {
    pub async fn start(mut settings: Settings) -> anyhow::Result<(Host, Self)> {
        let (postgres, database_url) = Proxy::before(&settings.database_url)?;
        let (redis, redis_url) = Proxy::before(&settings.redis_url)?;
        settings.database_url = database_url;
        settings.redis_url = redis_url;
        if let Some(first) = settings.lock_urls.first_mut() {
            first.clone_from(&settings.redis_url);
        }
        let (host, real) = RealService::start(settings).await?;
        Ok((host, Self { real, postgres, redis, batch: Mutex::new(()) }))
    }

    /// Returns once the service has let go of the SKU's lock, so that a buyer must take it anew.
    pub async fn supply(&self, sku: &Sku, units: i64) -> anyhow::Result<()> {
        let mut release = self.redis.hold_request(RELEASE);
        self.real.supply(sku, units).await?;
        release.reached().await;
        release.release();
        Ok(())
    }

    pub async fn run(&self, intent: Intent, sku: &Sku, tracer: &Tracer) -> anyhow::Result<Told> {
        let batch = matches!(intent, Intent::Buy).then(|| self.batch.try_lock());
        if let Some(Err(_)) = batch {
            tracer.waits("sends its order, behind the batch in flight");
            return self.real.run(intent, sku).await;
        }
        let key = LockKey::Stock(sku.clone(), 0).to_string();
        let gate = tracer.stall_after().map(|step| (step, self.gate(intent, step, &key)));
        let stall = async {
            if let Some((step, (mut gate, what))) = gate {
                gate.reached().await;
                match tracer.did(step, what).await {
                    Ok(()) => gate.release(),
                    Err(_) => {
                        tracer.note("loses its connection to Postgres");
                        gate.cut();
                    }
                }
            }
        };
        if tracer.stall_after() == Some(Step::Releasing) {
            // The answer does not wait for the release, but the experiment must.
            return tokio::join!(self.real.run(intent, sku), stall).0;
        }
        let polling = async {
            if batch.is_some() {
                for _ in 0..POLLING {
                    self.redis.hold_request(key.as_bytes()).reached().await;
                }
                tracer.waits("finds the lock taken, and keeps trying");
            }
            pending().await
        };
        tokio::select! {
            answer = self.real.run(intent, sku) => answer,
            never = stall.then(|()| pending()) => never,
            never = polling => never,
        }
    }

    fn gate(&self, intent: Intent, step: Step, lock_key: &str) -> (Gate, &'static str) {
        match (intent, step) {
            (Intent::Look, _) => (
                self.postgres.hold_reply(b"flashstock:fill"),
                "misses the cache and reads the stock; the row is on the wire",
            ),
            (Intent::Buy, Step::Locked) => (
                self.redis.hold_reply(lock_key.as_bytes()),
                "takes the lock; the reply is on the wire",
            ),
            (Intent::Buy, Step::Releasing) => (
                self.redis.hold_request(RELEASE),
                "takes the lock and commits; the release is on the wire",
            ),
            (Intent::Buy, Step::Read) => (
                self.postgres.hold_request(b"flashstock:commit"),
                "takes the lock, loads and decides; the commit is on the wire",
            ),
            (Intent::Buy, Step::Written) => (
                self.postgres.hold_reply(b"flashstock:commit"),
                "takes the lock and commits; the reply is on the wire",
            ),
        }
    }
}
