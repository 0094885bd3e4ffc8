//! Releasing allocations at their `release_at`. Every instance does it, by commands that do nothing
//! unless they are due.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;

use crate::{batcher::Batcher, domain::Chore, store::Store};

const PERIOD: Duration = Duration::from_millis(200);
/// Between two looks, should a release be due and not succeed.
const PAUSE: Duration = Duration::from_millis(5);
const AT_ONCE: usize = 64;

pub(super) async fn release_when_due(store: &Store, batcher: &Batcher) {
    loop {
        // Postgres may be away, which the watch reports.
        let next = store.next_releases(AT_ONCE).await.unwrap_or_default();
        let now = store.now();
        let (due, later): (Vec<_>, Vec<_>) = next.into_iter().partition(|(_, at)| *at <= now);
        let release = |(name, _)| batcher.submit_unless_stalled(Chore::Release(name).into());
        let answers = join_all(due.into_iter().map(release)).await;
        let pause = match later.first() {
            _ if answers.iter().any(Result::is_ok) => PAUSE,
            Some((_, at)) => Duration::from_micros((at.micros() - now.micros()) as u64),
            None => PERIOD,
        };
        sleep(pause.clamp(PAUSE, PERIOD)).await;
    }
}
