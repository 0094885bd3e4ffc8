//! Putting lapsed holds back on sale.
//!
//! Every instance looks, and whichever holds the sweeper's lock acts. It only queues `Expire`
//! commands, so a second sweeper or a stale list wastes work and harms nothing.

use std::{
    collections::{HashSet, VecDeque},
    time::Duration,
};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::{
    batcher::Batcher,
    domain::{Chore, LockKey, Time},
    lock::{Lock, Owner},
    store::Store,
};

const PERIOD: Duration = Duration::from_millis(200);
const MAX_AT_ONCE: usize = 2048;
const PAGE: usize = 8192;
/// How many of the newest pass a backlog in each period.
const NEWEST: usize = 64;

pub(super) async fn sweep(store: &Store, batcher: &Batcher, lock: &Lock, stop: &CancellationToken) {
    let owner = Owner::new();
    let key = [LockKey::Sweeper];
    let sweeping = async {
        loop {
            if let Some(oldest) = look(store).await {
                if !lock.acquire(owner, &key).await.is_empty() {
                    lock.keep_while(owner, &key, drain(store, batcher, oldest)).await;
                }
                lock.release(owner, &key).await;
            }
            sleep(PERIOD).await;
        }
    };
    stop.run_until_cancelled(sweeping).await;
    lock.release(owner, &key).await;
}

/// Walks the lapsed holds from the oldest and keeps the queue topped up, so that one which is slow
/// to expire, or cannot, delays no other.
async fn drain(store: &Store, batcher: &Batcher, oldest: Time) {
    let at_once = batcher.job_share().min(MAX_AT_ONCE);
    let mut backlog = VecDeque::new();
    let mut next_page = Some(oldest.plus_micros(-1));
    let mut queued = HashSet::new();
    let mut answers = FuturesUnordered::new();
    let expire = async |id| (id, batcher.submit_unless_stalled(Chore::Expire(id).into()).await);
    let mut look_at = Instant::now() + PERIOD;
    loop {
        if let Some(after) = next_page.filter(|_| backlog.is_empty()) {
            let page = store.overdue_after(after, PAGE).await.unwrap_or_default();
            next_page = page.last().filter(|_| page.len() >= PAGE).map(|hold| hold.expires_at);
            backlog.extend(page.into_iter().map(|hold| hold.id));
        }
        while queued.len() < at_once
            && let Some(id) = backlog.pop_front()
        {
            answers.extend(queued.insert(id).then(|| expire(id)));
        }
        tokio::select! {
            biased;
            answered = answers.next() => match answered {
                Some((id, _)) => drop(queued.remove(&id)),
                None => return,
            },
            () = sleep_until(look_at) => {}
        }
        if look_at <= Instant::now() {
            if let Some(oldest) = look(store).await.filter(|_| backlog.is_empty()) {
                next_page.get_or_insert(oldest.plus_micros(-1));
            }
            let newest = store.last_overdue(NEWEST).await.unwrap_or_default();
            newest.into_iter().for_each(|id| backlog.push_front(id));
            look_at = Instant::now() + PERIOD;
        }
    }
}

/// Measures the lag, and gives the time at which the oldest overdue hold lapsed. It finds none during an
/// outage, which the watch reports.
async fn look(store: &Store) -> Option<Time> {
    let oldest = store.first_overdue().await.ok()?;
    let lag_micros = oldest.map_or(0, |at| store.now().micros() - at.micros());
    metrics::gauge!("flashstock_expiry_lag_seconds").set(lag_micros.max(0) as f64 / 1e6);
    oldest
}
