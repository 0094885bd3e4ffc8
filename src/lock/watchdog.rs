//! Renews a lease for as long as some work takes.

use std::{pin::pin, time::Duration};

/// No task is spawned, so renewals cannot outlive the work, however it ends.
pub async fn renewing<T, R: Future>(
    every: Duration,
    renew: impl Fn() -> R,
    work: impl Future<Output = T>,
) -> T {
    let mut work = pin!(work);
    loop {
        if let Ok(done) = tokio::time::timeout(every, &mut work).await {
            return done;
        }
        let mut renewal = pin!(renew());
        let done = tokio::select! {
            done = &mut work => done,
            _ = &mut renewal => continue,
        };
        // Left in flight, it could overtake the caller's release and take the keys again.
        renewal.await;
        return done;
    }
}
