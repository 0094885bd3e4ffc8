//! Putting lapsed holds back on sale.
//!
//! Every instance looks, and whichever holds the sweeper's key acts. It only queues `Expire`
//! commands, so a second sweeper or a stale list wastes work and harms nothing.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::{
    batcher::Batcher,
    domain::{Action, Command, Key, OrderId},
    lock::{Lock, Owner},
    store::Store,
};

const PERIOD: Duration = Duration::from_millis(200);
const MAX_AT_ONCE: usize = 1000;

pub(super) async fn sweep(store: &Store, batcher: &Batcher, lock: &Lock, stop: &CancellationToken) {
    let (owner, key) = (Owner::new(), [Key::Sweeper]);
    let sweeping = async {
        loop {
            if !overdue(store, 1).await.is_empty() {
                if !lock.acquire(owner, &key).await.is_empty() {
                    lock.keep_while(owner, &key, drain(store, batcher)).await;
                }
                lock.release(owner, &key).await;
            }
            sleep(PERIOD).await;
        }
    };
    stop.run_until_cancelled(sweeping).await;
    lock.release(owner, &key).await;
}

async fn drain(store: &Store, batcher: &Batcher) {
    let at_once = batcher.job_share().min(MAX_AT_ONCE);
    loop {
        let holds = overdue(store, at_once).await;
        let expire = |id| batcher.submit(Command::Order(id, Action::Expire));
        let answers = join_all(holds.into_iter().map(expire)).await;
        if answers.len() < at_once || answers.iter().all(Result::is_err) {
            return;
        }
    }
}

/// Empty during an outage, which the watch reports.
async fn overdue(store: &Store, limit: usize) -> Vec<OrderId> {
    let Ok(holds) = store.overdue_holds(limit).await else { return Vec::new() };
    let lag_micros = holds.first().map_or(0, |(_, due)| store.now().micros() - due.micros());
    metrics::gauge!("flashstock_expiry_lag_seconds").set(lag_micros.max(0) as f64 / 1e6);
    holds.into_iter().map(|(id, _)| id).collect()
}
