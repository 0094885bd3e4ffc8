//! Webhooks: for each endpoint, a reader of the event feed that passes on what it reads.
//!
//! Deliveries go in order, with no gap, at least once. Nothing on the write path knows of them, and
//! an endpoint holds no connection to Postgres while it is being waited for.

mod delivery;
mod endpoint;
mod sender;
mod turns;

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use metrics::gauge;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use self::sender::Sender;
pub use self::{delivery::Body, endpoint::Endpoint};
use crate::{
    settings::Settings,
    store::{Error, Store, WebhookState},
};

const MEASURE_PERIOD: Duration = Duration::from_secs(1);

pub struct Webhooks {
    senders: Vec<Sender>,
    store: Arc<Store>,
    lease: Duration,
}

impl Webhooks {
    /// Before the instance takes its first request, so that a new endpoint misses none of its events.
    pub async fn open(
        endpoints: Vec<Endpoint>,
        store: &Arc<Store>,
        settings: &Settings,
    ) -> anyhow::Result<Webhooks> {
        let mut senders = Vec::new();
        for endpoint in endpoints {
            store.add_webhook(&endpoint.name).await?;
            senders.push(Sender::new(endpoint, store.clone(), settings)?);
        }
        Ok(Webhooks { senders, store: store.clone(), lease: settings.lock_lease })
    }

    pub fn endpoint(&self, name: &str) -> Option<&Endpoint> {
        self.senders.iter().map(|sender| &sender.endpoint).find(|it| *it.name == *name)
    }

    /// Of this instance's endpoints, whoever sends to them.
    pub async fn states(&self) -> Result<Vec<WebhookState>, Error> {
        let names = Vec::from_iter(self.senders.iter().map(|sender| &*sender.endpoint.name));
        if names.is_empty() { Ok(Vec::new()) } else { self.store.webhook_states(&names).await }
    }

    /// Ends after `stop`, once its leases are given up. A delivery under way is left for the next sender.
    pub async fn run(self: Arc<Self>, stop: CancellationToken) {
        let leases = self.store.leases();
        let sending =
            self.senders.iter().map(|it| turns::send_when_free(it, &leases, self.lease, &stop));
        tokio::join!(join_all(sending), stop.run_until_cancelled(self.measure()));
    }

    async fn measure(&self) {
        loop {
            for WebhookState { name, enabled, lag_seconds, .. } in
                self.states().await.unwrap_or_default()
            {
                gauge!("flashstock_webhook_lag_seconds", "endpoint" => name.clone())
                    .set(lag_seconds);
                gauge!("flashstock_webhook_enabled", "endpoint" => name).set(u8::from(enabled));
            }
            sleep(MEASURE_PERIOD).await;
        }
    }
}
