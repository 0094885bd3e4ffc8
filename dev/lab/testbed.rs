//! What one experiment runs on. It starts every Redis that it uses, so it can harm no other.

use std::{sync::Arc, time::Duration};

use anyhow::Context;

use super::{
    instance::Instance,
    report::{Books, Staleness},
    strategy::{REDLOCK_NODES, Strategy},
    timeline::Timeline,
    tracer::{Call, Told},
};
use crate::{
    domain::Sku,
    local::{Redis, Scratch},
    settings::{LockKind, Settings},
};

/// Where the fault is that a lease runs out.
pub const SHORT_LEASE: Duration = Duration::from_secs(2);
/// Where no lease may run out, however slow the machine.
pub const LONG_LEASE: Duration = Duration::from_secs(30);
pub const CACHE_DELAY: Duration = Duration::from_secs(2);
pub const CACHE_TTL: Duration = Duration::from_secs(5);

pub struct Testbed {
    pub timeline: Timeline,
    /// For the next instance to start.
    pub settings: Settings,
    pub turned_away: i64,
    pub staleness: Option<Staleness>,
    strategy: Option<&'static Strategy>,
    sku: Sku,
    instances: Vec<Arc<Instance>>,
    pub nodes: Vec<Redis>,
    folder: Scratch,
}

impl Testbed {
    /// `number` sets this experiment's rows apart from the others' in the database.
    pub async fn start(
        number: usize,
        database_url: &str,
        strategy: Option<&'static Strategy>,
        lock: LockKind,
        lease: Duration,
    ) -> anyhow::Result<Self> {
        let folder = Scratch::new()?;
        let is_redlock = lock == LockKind::Redlock;
        let count = if is_redlock { REDLOCK_NODES } else { 1 };
        let nodes = Redis::start_many(count, folder.path(), &[]).await?;
        let settings = Settings {
            redis_url: nodes[0].url(),
            lock_urls: if is_redlock { nodes.iter().map(Redis::url).collect() } else { Vec::new() },
            database_url: database_url.into(),
            database_schema: format!("flashstock_lab_{number}"),
            lock,
            lock_lease: lease,
            command_deadline: 3 * lease,
            // A stall must be ended by the script, not by a timeout.
            redis_timeout: LONG_LEASE,
            database_timeout: LONG_LEASE,
            cache_delay: CACHE_DELAY,
            cache_ttl: CACHE_TTL,
            ..Settings::default()
        };
        Ok(Self {
            timeline: Timeline::begin(),
            settings,
            turned_away: 0,
            staleness: None,
            strategy,
            sku: format!("sneaker-{number}").parse()?,
            instances: Vec::new(),
            nodes,
            folder,
        })
    }

    /// Returns once the new node is in sync with the primary behind `port`.
    pub async fn add_replica(&mut self, port: u16) -> anyhow::Result<()> {
        let folder = self.folder.path().join("replica");
        let replica =
            Redis::start(&folder, &["--replicaof", "127.0.0.1", &port.to_string()]).await?;
        replica.wait_until_in_sync().await?;
        self.nodes.push(replica);
        Ok(())
    }

    /// Starts the first instance and puts `units` on sale.
    pub async fn open(&mut self, units: i64) -> anyhow::Result<Arc<Instance>> {
        let first = self.instance().await?;
        first.supply(units).await?;
        self.note(format!("puts {units} on sale"));
        Ok(first)
    }

    pub async fn instance(&mut self) -> anyhow::Result<Arc<Instance>> {
        let number = self.instances.len() + 1;
        let settings = self.settings.clone();
        let sku = self.sku.clone();
        let timeline = self.timeline.clone();
        let instance =
            Arc::new(Instance::start(number, self.strategy, settings, sku, timeline).await?);
        self.instances.push(instance.clone());
        Ok(instance)
    }

    pub fn is_real(&self) -> bool {
        self.strategy.is_none()
    }

    pub fn note(&self, what: impl Into<String>) {
        self.timeline.note("lab", what);
    }

    /// The one thing that no signal can bring about: time, and more of it than `span`.
    pub async fn outlast(&self, what: &str, span: Duration) {
        tokio::time::sleep(span.mul_f32(1.5)).await;
        self.note(format!("has waited out {what} of {} ms", span.as_millis()));
    }

    /// Lets all the calls go on at once, and waits for their answers.
    pub async fn finish(&mut self, calls: impl IntoIterator<Item = Call>) -> anyhow::Result<()> {
        let mut calls = Vec::from_iter(calls);
        calls.iter_mut().for_each(Call::resume);
        for call in calls {
            let answer = call.answer().await?;
            self.turned_away += i64::from(matches!(answer, Told::SoldOut | Told::Busy));
        }
        Ok(())
    }

    pub async fn books(&self) -> anyhow::Result<Books> {
        self.newest()?.books().await
    }

    pub async fn close(&self) -> anyhow::Result<Books> {
        self.instances.iter().for_each(|instance| instance.note_refused_commits());
        self.newest()?.audit().await?;
        self.books().await
    }

    /// No fault kills this one.
    fn newest(&self) -> anyhow::Result<&Instance> {
        Ok(self.instances.last().context("no instance was started")?)
    }
}
