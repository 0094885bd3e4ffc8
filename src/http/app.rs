//! What the handlers work with.

use std::{ops::Deref, sync::Arc, time::Duration};

use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::{Problem, access::Access, pacer::Pacers, recent::Recent};
use crate::{
    batcher::Batcher,
    cache::Cache,
    domain::{Refusal, Rules, SaleName},
    lock::Lock,
    refusals::Refusals,
    settings::Settings,
    store::{Report, ReportQuery, Store, Totals},
    webhooks::Webhooks,
};

#[derive(Clone)]
pub struct App(Arc<Inner>);

struct Inner {
    parts: Parts,
    pacers: Pacers,
    totals: Recent<Option<SaleName>, Option<Totals>>,
    reports: Recent<ReportQuery, Report>,
}

pub struct Parts {
    pub settings: Settings,
    pub access: Access,
    pub store: Arc<Store>,
    pub batcher: Arc<Batcher>,
    pub cache: Arc<Cache>,
    pub lock: Lock,
    pub refusals: Arc<Refusals>,
    pub webhooks: Arc<Webhooks>,
    /// Held while a file is read and loaded, which bounds their memory.
    pub importing: Arc<Mutex<()>>,
    pub draining: CancellationToken,
}

impl App {
    /// From Postgres, for a request that names a sale.
    pub(super) async fn rules_of(&self, sale: &SaleName) -> Result<Rules, Problem> {
        Ok(self.store.sale(sale).await?.ok_or_else(|| Refusal::UnknownSale(sale.clone()))?)
    }

    pub fn new(parts: Parts) -> App {
        let pacers = Pacers::new(&parts.settings, &parts.batcher);
        let totals = Recent::new(Duration::from_secs(15));
        let reports = Recent::new(Duration::from_secs(600));
        App(Arc::new(Inner { parts, pacers, totals, reports }))
    }

    pub(super) fn pacers(&self) -> &Pacers {
        &self.0.pacers
    }

    pub(super) fn totals(&self) -> &Recent<Option<SaleName>, Option<Totals>> {
        &self.0.totals
    }

    pub(super) fn reports(&self) -> &Recent<ReportQuery, Report> {
        &self.0.reports
    }
}

impl Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0.parts
    }
}
