//! Drawing waitlists, making their offers and closing their entries.
//!
//! Every instance does it, and only queues commands, which do nothing unless they are due. A unit is
//! safe from passers-by meanwhile, so a late look costs time and nothing else.
//!
//! `domain/waitlists/steps.rs` decides them. A step takes two rounds or more: the first finds which locks it needs.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, sleep, sleep_until};

use crate::{
    batcher::Batcher,
    domain::{Command, Sale, SaleName, Step, Version, Waitlist},
    store::Store,
};

/// For the clock, and for the commits of an instance that did not live to act on them.
const PERIOD: Duration = Duration::from_millis(200);
/// Between two looks, however many commits there are.
const PAUSE: Duration = Duration::from_millis(5);

pub(super) async fn tend(store: &Store, batcher: &Batcher) {
    let mut steps = FuturesUnordered::new();
    let mut under_way = HashSet::new();
    // The versions at which there was no offer left to make. Whatever can make an entry fit moves it.
    let mut done = HashMap::<SaleName, Version>::new();
    let take = async |sale: SaleName, version, step: Step| {
        let answer =
            batcher.submit_unless_stalled(Command::Advance(sale.clone(), step, step.size())).await;
        if answer.is_err() {
            sleep(PERIOD).await;
        }
        (sale, (answer.is_ok() && step == Step::Offer).then_some(version))
    };
    loop {
        // Postgres may be away, which the watch reports.
        let lists = store.busy_waitlists().await.inspect(|lists| measure(lists));
        let mut still_done = HashMap::new();
        for (name, Sale { rules, version, waitlist, .. }) in lists.unwrap_or_default() {
            let Some(step) = waitlist.and_then(|list| list.due(&rules, store.now())) else {
                continue;
            };
            if step == Step::Offer && done.get(&name) == Some(&version) {
                still_done.insert(name, version);
            } else if under_way.insert(name.clone()) {
                steps.push(take(name, version, step));
            }
        }
        done = still_done;

        let mut look_at = Instant::now() + PERIOD;
        let soonest = Instant::now() + PAUSE;
        loop {
            tokio::select! {
                Some((sale, version)) = steps.next() => {
                    under_way.remove(&sale);
                    done.extend(version.map(|version| (sale, version)));
                }
                () = batcher.waitlist_written() => {}
                () = sleep_until(look_at) => break,
            }
            look_at = soonest;
        }
    }
}

fn measure(lists: &[(SaleName, Sale)]) {
    let sum = |count: fn(&Waitlist) -> i64| {
        lists.iter().flat_map(|(_, sale)| &sale.waitlist).map(count).sum::<i64>() as f64
    };
    metrics::gauge!("flashstock_entries", "status" => "waiting").set(sum(|list| list.waiting));
    metrics::gauge!("flashstock_entries", "status" => "offered").set(sum(|list| list.offered));
}
