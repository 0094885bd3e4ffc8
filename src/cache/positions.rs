//! How many wait ahead of an entry: perhaps fewer than is said, but never more.
//!
//! To count them for each poll would take a walk along the list. So the list is sampled now and
//! then, an entry is given the position of the next sampled one, and all who may have come in ahead
//! of it since are added.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::{sync::watch, time::timeout};

use super::values::PublicWaitlist;
use crate::{
    domain::{Rank, SaleName, Sku},
    store::{Sample, Store},
};

/// A list is sampled for at most one part in this many of the time.
const REST: u32 = 20;
/// How long after it was due a survey that nobody has asked for is dropped.
const UNUSED: Duration = Duration::from_secs(60);

pub(super) struct Positions {
    store: Arc<Store>,
    /// The least time between two surveys, and the longest that a poll waits for one.
    delay: Duration,
    sales: Mutex<HashMap<SaleName, watch::Sender<Latest>>>,
}

struct Latest {
    survey: Option<Survey>,
    due: Instant,
    under_way: bool,
}

struct Survey {
    samples: HashMap<Sku, Sample>,
    /// The list's counts, read before the samples.
    joined: i64,
    switches: i64,
}

impl Positions {
    pub fn new(store: &Arc<Store>, delay: Duration) -> Positions {
        Positions { store: store.clone(), delay, sales: Mutex::default() }
    }

    /// For a waiting entry. `None` before the draw.
    pub async fn of(&self, list: &PublicWaitlist, sku: &Sku, rank: Rank) -> Option<i64> {
        let everybody = rank.number_if_late().or(list.draw.entrants);
        let everybody =
            everybody.filter(|_| list.draw.drawn_at.is_some() && !rank.is_unranked())?;
        let (mut latest, wait_until) = self.latest(&list.draw.sale);
        if let Some(wait) = wait_until.checked_duration_since(Instant::now()) {
            _ = timeout(wait, latest.wait_for(|latest| !latest.under_way)).await;
        }
        let latest = latest.borrow();
        let counted = latest.survey.as_ref().map(|it| it.position(sku, rank, list.switches));
        Some(counted.unwrap_or(everybody).min(everybody))
    }

    /// Starts a survey if one is due, and says until when it is worth waiting for.
    fn latest(&self, sale: &SaleName) -> (watch::Receiver<Latest>, Instant) {
        let now = Instant::now();
        let mut sales = self.sales.lock();
        if !sales.contains_key(sale) {
            sales.retain(|_, latest| now < latest.borrow().due + UNUSED);
            let first = Latest { survey: None, due: now, under_way: false };
            sales.insert(sale.clone(), watch::Sender::new(first));
        }
        let latest = &sales[sale];
        let Latest { due, under_way, .. } = *latest.borrow();
        let starts = due <= now && !under_way;
        if starts {
            latest.send_modify(|latest| {
                latest.due = now + self.delay;
                latest.under_way = true;
            });
            tokio::spawn(survey(self.store.clone(), sale.clone(), latest.clone(), self.delay));
        }
        let wait_until = if starts || under_way { latest.borrow().due } else { now };
        (latest.subscribe(), wait_until)
    }
}

async fn survey(store: Arc<Store>, sale: SaleName, latest: watch::Sender<Latest>, delay: Duration) {
    let started = Instant::now();
    let survey = async {
        let list = store.public_sales(&[sale.to_string()]).await.ok()?.pop()?.1.waitlist?;
        let samples = store.samples(&sale).await.ok()?.into_iter();
        let samples = samples.map(|sample| (sample.sku.clone(), sample)).collect();
        Some(Survey { samples, joined: list.joined, switches: list.switches })
    };
    // If it fails, the last one still gives a bound.
    let survey = survey.await;
    latest.send_modify(|latest| {
        latest.survey = survey.or(latest.survey.take());
        latest.due = started + delay.max(started.elapsed() * REST);
        latest.under_way = false;
    });
}

impl Survey {
    fn position(&self, sku: &Sku, rank: Rank, switches_now: i64) -> i64 {
        let then = self.samples.get(sku).map_or(1, |Sample { ranks, positions, .. }| {
            let next = positions.get(ranks.partition_point(|sampled| *sampled < rank));
            next.copied().unwrap_or_else(|| positions.last().map_or(1, |last| last + 1))
        });
        let joined_ahead = rank.number_if_late().map_or(0, |number| number - 1 - self.joined);
        then + joined_ahead.max(0) + (switches_now - self.switches).max(0)
    }
}
