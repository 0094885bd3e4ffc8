//! One running instance of whatever is under test. A fault's script sees no difference between a
//! textbook strategy and the real service.

use std::sync::Arc;

use anyhow::Context;

use super::{
    host::{Frozen, Host},
    proxied::ProxiedService,
    report::Books,
    request::Request,
    shop::Shop,
    strategy::Strategy,
    timeline::Timeline,
    tracer::{Call, Intent, Step, Told, Tracer},
};
use crate::{domain::Sku, settings::Settings};

#[derive(Clone)]
enum Subject {
    Textbook(Arc<Shop>, &'static Strategy),
    Real(Arc<ProxiedService>),
}

pub struct Instance {
    number: usize,
    sku: Sku,
    timeline: Timeline,
    host: Host,
    subject: Subject,
}

impl Instance {
    /// With no strategy, it is the real service.
    pub async fn start(
        number: usize,
        strategy: Option<&'static Strategy>,
        settings: Settings,
        sku: Sku,
        timeline: Timeline,
    ) -> anyhow::Result<Self> {
        let (host, subject) = if let Some(strategy) = strategy {
            let (host, shop) = Host::start(async || Shop::open(settings).await).await?;
            (host, Subject::Textbook(shop, strategy))
        } else {
            let (host, proxied) = ProxiedService::start(settings).await?;
            (host, Subject::Real(Arc::new(proxied)))
        };
        Ok(Self { number, sku, timeline, host, subject })
    }

    /// Sends a request, which stalls after `step` if it gets there.
    pub fn send(&self, name: char, intent: Intent, step: Option<Step>) -> Call {
        let name = format!("{name} on {}", self.number);
        let (tracer, call) = Tracer::watched(name, self.timeline.clone(), step);
        self.spawn(intent, tracer);
        call
    }

    /// What a reader is shown now. Leaves no trace in the timeline.
    pub async fn look(&self) -> anyhow::Result<Told> {
        let (tracer, call) = Tracer::watched("a reader".into(), Timeline::begin(), None);
        self.spawn(Intent::Look, tracer);
        call.answer().await
    }

    fn spawn(&self, intent: Intent, tracer: Tracer) {
        let sku = self.sku.clone();
        let tracer = Arc::new(tracer);
        match self.subject.clone() {
            Subject::Textbook(shop, strategy) => self.host.spawn(async move {
                let request = Request::new(shop, strategy.item(&sku), tracer.clone());
                tracer.finish(strategy.run(intent, &request).await);
            }),
            Subject::Real(proxied) => {
                tokio::spawn(
                    async move { tracer.finish(proxied.run(intent, &sku, &tracer).await) },
                );
            }
        }
    }

    pub async fn supply(&self, units: i64) -> anyhow::Result<()> {
        match &self.subject {
            Subject::Textbook(shop, strategy) => {
                shop.supply(&strategy.item(&self.sku), units).await.map(drop)
            }
            Subject::Real(proxied) => proxied.supply(&self.sku, units).await,
        }
    }

    pub async fn books(&self) -> anyhow::Result<Books> {
        match &self.subject {
            Subject::Textbook(shop, strategy) => {
                shop.books(&strategy.item(&self.sku)).await?.context("the SKU is gone")
            }
            Subject::Real(proxied) => proxied.real.books(&self.sku).await,
        }
    }

    /// The real service tells no buyer that the fence refused a commit, but it counts them.
    pub fn note_refused_commits(&self) {
        let refused = self.host.counter("flashstock_fence_conflicts_total");
        if refused > 0 {
            self.note(&format!("counts commits refused by the fence: {refused}"));
        }
    }

    pub async fn audit(&self) -> anyhow::Result<()> {
        if let Subject::Real(proxied) = &self.subject {
            proxied.real.audit().await?;
            let lock = proxied.real.active_lock().await?;
            self.note(&format!("passes its audit, and is on the {lock} lock"));
        }
        Ok(())
    }

    pub async fn freeze(&self) -> anyhow::Result<Frozen> {
        let frozen = self.host.freeze().await?;
        self.note("freezes");
        Ok(frozen)
    }

    pub fn thaw(&self, frozen: Frozen) {
        self.note("thaws");
        drop(frozen);
    }

    pub async fn kill(&self) {
        self.host.kill().await;
        self.note("dies");
    }

    fn note(&self, what: &str) {
        self.timeline.note(&format!("instance {}", self.number), what);
    }
}
