//! Putting lapsed holds back on sale.
//!
//! Every instance looks, and whichever holds the sweeper's lock acts. It only queues `Expire`
//! commands, so a second sweeper or a stale list wastes work and harms nothing.

use std::{collections::HashSet, time::Duration};

use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    batcher::Batcher,
    domain::{Chore, LockKey, OrderId},
    lock::{Lock, Owner},
    store::{Overdue, Store},
};

const PERIOD: Duration = Duration::from_millis(200);
const MAX_AT_ONCE: usize = 1024;

pub(super) async fn sweep(store: &Store, batcher: &Batcher, lock: &Lock, stop: &CancellationToken) {
    let (owner, key) = (Owner::new(), [LockKey::Sweeper]);
    let sweeping = async {
        let mut after = None;
        loop {
            if !overdue(store, 1, None, &[]).await.is_empty() {
                if !lock.acquire(owner, &key).await.is_empty() {
                    lock.keep_while(owner, &key, drain(store, batcher, &mut after)).await;
                }
                lock.release(owner, &key).await;
            }
            sleep(PERIOD).await;
        }
    };
    stop.run_until_cancelled(sweeping).await;
    lock.release(owner, &key).await;
}

/// Keeps the queue topped up, so that a hold which is slow to expire delays no other. It goes on
/// from `after`, and starts again only at the end, so that holds which cannot expire hide none.
async fn drain(store: &Store, batcher: &Batcher, after: &mut Option<Overdue>) {
    let at_once = batcher.job_share().min(MAX_AT_ONCE);
    let (mut queued, mut answers) = (HashSet::new(), FuturesUnordered::new());
    let expire = async |id| (id, batcher.submit_unless_stalled(Chore::Expire(id).into()).await);
    loop {
        let room = at_once.saturating_sub(queued.len());
        let each = room.div_ceil(2);
        let holds = overdue(store, each, *after, &Vec::from_iter(queued.iter().copied())).await;
        if each > 0 {
            *after = holds.iter().copied().filter(|hold| Some(*hold) > *after).nth(each - 1);
        }
        let is_backlog = holds.len() >= room / 2;
        queued.extend(holds.iter().map(|hold| hold.id));
        answers.extend(holds.iter().map(|hold| expire(hold.id)));

        let mut any_expired = false;
        let until_room = async {
            while let Some((id, answer)) = answers.next().await {
                queued.remove(&id);
                any_expired |= answer.is_ok();
                if is_backlog && any_expired && queued.len() <= at_once / 2 {
                    return true;
                }
            }
            false
        };
        if timeout(PERIOD, until_room).await == Ok(false) {
            return;
        }
    }
}

/// Empty during an outage, which the watch reports.
async fn overdue(
    store: &Store,
    each: usize,
    after: Option<Overdue>,
    but: &[OrderId],
) -> Vec<Overdue> {
    let Ok(holds) = store.overdue_holds(each, after, but).await else { return Vec::new() };
    let lag_micros =
        holds.first().map_or(0, |hold| store.now().micros() - hold.expires_at.micros());
    if but.is_empty() || lag_micros > 0 {
        metrics::gauge!("flashstock_expiry_lag_seconds").set(lag_micros.max(0) as f64 / 1e6);
    }
    holds
}
