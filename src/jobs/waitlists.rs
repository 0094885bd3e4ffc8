//! Drawing waitlists, making their offers and closing their entries.
//!
//! Each sale's row says when its list next needs a step, so a list with nothing to do costs nothing.
//! Every instance looks, and only queues commands, which do nothing unless they are due. A unit is safe
//! from passers-by meanwhile, so a late look costs time and nothing else. `domain/waitlists/steps.rs` decides them.

use std::{
    collections::{HashSet, VecDeque},
    time::Duration,
};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, sleep, sleep_until};

use crate::{
    batcher::{self, Batcher},
    domain::{Command, SaleName, Step},
    store::Store,
};

/// For the clock, and for the commits of an instance that did not live to act on them.
const PERIOD: Duration = Duration::from_millis(200);
/// Between two looks, however many commits there are.
const PAUSE: Duration = Duration::from_millis(2);
const PAGE: usize = 10_000;

pub(super) async fn tend(store: &Store, batcher: &Batcher) {
    let command = |sale: &SaleName, step: Step| Command::Advance(sale.clone(), step, step.size());
    let take = async |sale: SaleName, step, places| {
        if batcher.submit_unless_stalled(command(&sale, step)).await.is_err() {
            sleep(PERIOD).await;
        }
        (sale, places)
    };
    // Each of these has its turn before any has another.
    let mut backlog = VecDeque::<(SaleName, Step)>::new();
    let mut under_way = HashSet::new();
    let mut steps = FuturesUnordered::new();
    let mut places_taken = 0;
    let mut looked_at = Instant::now();
    let mut look_at = looked_at;
    loop {
        while let Some((sale, step)) = backlog.pop_front() {
            let places = batcher::places(&command(&sale, step)) as usize;
            if places_taken > 0 && places_taken + places > batcher.job_share() {
                backlog.push_front((sale, step));
                break;
            }
            if under_way.insert(sale.clone()) {
                places_taken += places;
                steps.push(take(sale, step, places));
            }
        }
        tokio::select! {
            Some((sale, places)) = steps.next() => {
                under_way.remove(&sale);
                places_taken -= places;
                look_at = looked_at + PAUSE;
            }
            () = batcher.step_due() => look_at = looked_at + PAUSE,
            () = sleep_until(look_at), if backlog.is_empty() => {
                // Postgres may be away, which the watch reports.
                backlog = store.steps_due(PAGE).await.unwrap_or_default().into();
                looked_at = Instant::now();
                look_at = looked_at + PERIOD;
            }
        }
    }
}

pub(super) async fn measure(store: &Store) {
    let Ok((waiting, offered)) = store.count_live_entries().await else { return };
    metrics::gauge!("flashstock_entries", "status" => "waiting").set(waiting as f64);
    metrics::gauge!("flashstock_entries", "status" => "offered").set(offered as f64);
}
