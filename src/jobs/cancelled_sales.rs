//! Cancelling the holds of cancelled sales. None of them can be confirmed meanwhile, so this only
//! brings their units back and tells the shop.
//!
//! Every instance looks, and whichever holds the lock acts.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::{
    batcher::Batcher,
    domain::{Action, Command, LockKey, SaleName},
    lock::{Lock, Owner},
    store::Store,
};

const PERIOD: Duration = Duration::from_millis(200);
const PAGE: usize = 20_000;
const MAX_AT_ONCE: usize = 2048;

pub(super) async fn wind_down(
    store: &Store,
    batcher: &Batcher,
    lock: &Lock,
    stop: &CancellationToken,
) {
    let owner = Owner::new();
    let key = [LockKey::Canceller];
    let looking = async {
        loop {
            // Postgres may be away, which the watch reports.
            let sales = store.cancelled_with_holds().await.unwrap_or_default();
            if !sales.is_empty() {
                if !lock.acquire(owner, &key).await.is_empty() {
                    lock.keep_while(owner, &key, cancel_holds(store, batcher, &sales)).await;
                }
                lock.release(owner, &key).await;
            }
            sleep(PERIOD).await;
        }
    };
    stop.run_until_cancelled(looking).await;
    lock.release(owner, &key).await;
}

async fn cancel_holds(store: &Store, batcher: &Batcher, sales: &[SaleName]) {
    let cancel =
        |id| batcher.submit_unless_stalled(Command::Order(id, Action::Cancel { is_final: false }));
    loop {
        let holds = store.holds_in(sales, PAGE).await.unwrap_or_default();
        let at_once = batcher.job_share().min(MAX_AT_ONCE);
        let answers = stream::iter(holds).map(cancel).buffer_unordered(at_once);
        let cancelled = answers.filter(|answer| std::future::ready(answer.is_ok())).count().await;
        if cancelled < PAGE {
            return;
        }
    }
}
