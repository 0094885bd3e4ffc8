//! Following the feed for one endpoint, a delivery at a time.
//!
//! It keeps nothing between deliveries: each try starts from the endpoint's row and reads its events
//! again. So any instance can go on from any point, and a backlog takes no memory.

use std::{sync::Arc, time::Duration};

use backon::{BackoffBuilder, ExponentialBuilder};
use metrics::{Counter, counter};
use tokio::time::sleep;

use super::{
    Endpoint,
    delivery::{self, Delivery, Failure},
};
use crate::{
    settings::Settings,
    store::{Error, Place, Store},
};

const POLL: Duration = Duration::from_millis(100);
/// An order's event takes about this much, which says how many are worth reading for one delivery.
const EVENT_BYTES: usize = 230;
const MAX_EVENTS: usize = 1000;
/// Jitter adds up to as much again.
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(250))
    .with_max_delay(Duration::from_secs(30))
    .with_max_times(16)
    .with_jitter();
const MAX_RETRY_AFTER: Duration = Duration::from_secs(600);

pub(super) struct Sender {
    pub endpoint: Endpoint,
    store: Arc<Store>,
    client: reqwest::Client,
    max_bytes: usize,
    delivered: Counter,
    failed: Counter,
}

impl Sender {
    pub fn new(
        endpoint: Endpoint,
        store: Arc<Store>,
        settings: &Settings,
    ) -> anyhow::Result<Sender> {
        let deliveries = |result: &'static str| counter!("flashstock_webhook_deliveries_total", "endpoint" => endpoint.name.to_string(), "result" => result);
        let delivered = deliveries("ok");
        let failed = deliveries("failed");
        let client = delivery::client(&endpoint, settings.webhook_timeout)?;
        let max_bytes = settings.webhook_body_kb as usize * 1024;
        Ok(Sender { endpoint, store, client, max_bytes, delivered, failed })
    }

    /// Never ends.
    pub async fn follow_feed(&self) {
        loop {
            // An error is an outage, which the watch reports.
            if !self.step().await.unwrap_or(false) {
                sleep(POLL).await;
            }
        }
    }

    /// Says whether more events are waiting.
    async fn step(&self) -> Result<bool, Error> {
        let Sender { endpoint, store, .. } = self;
        let Some(mut place) = store.webhook_place(&endpoint.name).await? else {
            // The database has been restored to a time before this endpoint was set.
            return store.add_webhook(&endpoint.name).await.map(|()| true);
        };
        let Some(newest) = place.newest.filter(|newest| *newest > place.after) else {
            return Ok(false);
        };
        let usual = (self.max_bytes / EVENT_BYTES).clamp(1, MAX_EVENTS) as i64;
        let end = place.until.unwrap_or(newest.min(place.after + usual));
        let events = store.events_to_deliver(&place, end - place.after, &endpoint.kinds).await?;
        let Some(delivery) = Delivery::new(&events, self.max_bytes, place.salt) else {
            return Ok(store.pass_over(&place, end).await? && end < newest);
        };
        drop(events);

        let until = delivery.until;
        if place.until != Some(until) && !store.begin_delivery(&place, until).await? {
            return Ok(false);
        }
        place.until = Some(until);
        if let Err(failure) = delivery.send(&self.client, endpoint).await {
            return self.back_off(&place, failure).await.map(|()| false);
        }
        self.delivered.increment(1);
        if place.failures > 0 {
            tracing::info!(endpoint = &*endpoint.name, "a webhook endpoint takes deliveries again");
        }
        Ok(store.end_delivery(&place, until).await? && until < newest)
    }

    async fn back_off(&self, place: &Place, failure: Failure) -> Result<(), Error> {
        self.failed.increment(1);
        let (cause, pause) = match failure {
            Failure::Gone => {
                ("it answered 410 Gone, and is disabled until a retry or a seek".into(), None)
            }
            Failure::Passing { cause, retry_after } => {
                let backoff = BACKOFF.build().take(place.failures as usize + 1).last();
                (cause, backoff.max(retry_after.map(|asked| asked.min(MAX_RETRY_AFTER))))
            }
        };
        if place.failures == 0 || pause.is_none() {
            tracing::warn!(endpoint = &*self.endpoint.name, cause, "a webhook endpoint is failing");
        }
        self.store.fail_delivery(place, &cause, pause).await.map(drop)
    }
}
