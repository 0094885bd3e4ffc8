//! One instance sends to an endpoint at a time.
//!
//! The lease is in Postgres whatever the configured lock, since instances may disagree on which lock
//! is in use, and here a second holder would be seen from outside.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::sender::Sender;
use crate::{domain::LockKey, store::Leases};

/// An instance that drains gives its lease up, however long that is.
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

pub(super) async fn send_when_free(
    sender: &Sender,
    leases: &Leases,
    lease: Duration,
    stop: &CancellationToken,
) {
    let owner = Uuid::new_v4();
    let key = [LockKey::Webhook(sender.endpoint.name.clone())];
    let renewal = lease / 4;
    // Gives the lease's end, or `None` if another has it. Nobody queues: any instance will do.
    let take = async || {
        let asked = Instant::now();
        let grants = leases.take(owner, &key, lease, Duration::ZERO).await;
        grants.map(|grants| grants[0].is_held().then_some(asked + lease))
    };
    let hold = async |mut end: Instant| {
        let renew = async || {
            sleep(renewal).await;
            take().await
        };
        loop {
            match timeout_at(end, renew()).await {
                Ok(Ok(Some(later))) => end = later,
                Ok(Err(_)) => {}
                Ok(Ok(None)) | Err(_) => return,
            }
        }
    };
    let turns = async {
        loop {
            if let Ok(Some(end)) = take().await {
                // In this order, so that an instance that was frozen sees its loss before it sends.
                tokio::select! {
                    biased;
                    () = hold(end) => {}
                    () = sender.follow_feed() => {}
                }
            }
            sleep(renewal.min(LONGEST_PAUSE)).await;
        }
    };
    stop.run_until_cancelled(turns).await;
    _ = leases.release(owner, &key).await;
}
