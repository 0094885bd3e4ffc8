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
    domain::{Action, Command, LockKey},
    lock::{Lock, Owner},
    store::{Overdue, Store},
};

const PERIOD: Duration = Duration::from_millis(200);
const MAX_AT_ONCE: usize = 1000;
const MAX_LINES_AT_ONCE: i32 = 4000;

pub(super) async fn sweep(store: &Store, batcher: &Batcher, lock: &Lock, stop: &CancellationToken) {
    let (owner, key) = (Owner::new(), [LockKey::Sweeper]);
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
        let mut any_expired = false;
        for part in parts(&holds) {
            let expire = |hold: &Overdue| batcher.submit(Command::Order(hold.id, Action::Expire));
            any_expired |= join_all(part.iter().map(expire)).await.iter().any(Result::is_ok);
        }
        if holds.len() < at_once || !any_expired {
            return;
        }
    }
}

/// The batcher learns an order's size only by loading it, so it would load all of these at once.
fn parts(holds: &[Overdue]) -> impl Iterator<Item = &[Overdue]> {
    let mut lines = 0;
    holds.chunk_by(move |last, next| {
        lines += last.lines;
        let fits = lines + next.lines <= MAX_LINES_AT_ONCE;
        lines = if fits { lines } else { 0 };
        fits
    })
}

/// Empty during an outage, which the watch reports.
async fn overdue(store: &Store, limit: usize) -> Vec<Overdue> {
    let Ok(holds) = store.overdue_holds(limit).await else { return Vec::new() };
    let lag_micros =
        holds.first().map_or(0, |hold| store.now().micros() - hold.expires_at.micros());
    metrics::gauge!("flashstock_expiry_lag_seconds").set(lag_micros.max(0) as f64 / 1e6);
    holds
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{OrderId, Time};

    #[test]
    fn large_holds_are_queued_a_few_at_a_time() {
        let hold =
            |lines| Overdue { id: OrderId::floor(Time::EPOCH), expires_at: Time::EPOCH, lines };
        let holds = [1, 1, 2000, 2000, 1999, 1, 1].map(hold);
        assert_eq!(Vec::from_iter(parts(&holds).map(<[_]>::len)), [3, 3, 1]);
    }
}
