//! The two cache races, and the measure of how long a wrong count is served after each.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::buyers::{Pause, holder, overtaker};
use crate::lab::{
    instance::Instance,
    report::{Healed, Staleness},
    testbed::{CACHE_DELAY, CACHE_TTL, Testbed},
    tracer::{Intent, Step, Told},
};

/// A commits first, and reaches the cache after B.
pub async fn stalled_writer(testbed: &mut Testbed) -> anyhow::Result<()> {
    let one = open(testbed).await?;
    let two = testbed.instance().await?;
    let a = holder(&one, 'A', Step::Written).await?;
    let b = overtaker(&two).await?;
    let resumed = Instant::now();
    testbed.finish([a, b]).await?;
    measure(testbed, &two, resumed).await
}

/// R queries before B's sale, and fills the cache after it.
pub async fn stalled_reader(
    testbed: &mut Testbed,
    instances: usize,
    pause: Option<Pause>,
) -> anyhow::Result<()> {
    let one = open(testbed).await?;
    let other = if instances > 1 { testbed.instance().await? } else { one.clone() };
    let r = one.send('R', Intent::Look, Some(Step::Read)).stalled().await?;
    let mut frozen = None;
    if pause == Some(Pause::Frozen) {
        frozen = Some(one.freeze().await?);
        testbed.outlast("the lease", testbed.settings.lock_lease).await;
    }
    let b = overtaker(&other).await?;
    if pause == Some(Pause::Slow) {
        testbed.outlast("the delay", CACHE_DELAY).await;
    }
    let resumed = Instant::now();
    if let Some(frozen) = frozen {
        one.thaw(frozen);
    }
    testbed.finish([r, b]).await?;
    measure(testbed, &other, resumed).await
}

async fn open(testbed: &mut Testbed) -> anyhow::Result<Arc<Instance>> {
    let one = testbed.open(10).await?;
    if testbed.is_real() {
        // Making the SKU is a write too, and its second delete must not get the credit.
        testbed.outlast("the delay", CACHE_DELAY).await;
    }
    Ok(one)
}

/// Reads until the count is right. Every write has been answered by now.
async fn measure(
    testbed: &mut Testbed,
    instance: &Instance,
    resumed: Instant,
) -> anyhow::Result<()> {
    let began = Instant::now();
    let mut shown = instance.look().await?;
    let truth = Told::Shown(testbed.books().await?.stock);
    testbed.timeline.note("a reader", shown.to_string());
    if shown == truth {
        testbed.staleness = Some(Staleness { stale_ms: 0, healed_by: None });
        return Ok(());
    }
    while shown != truth {
        tokio::time::sleep(Duration::from_millis(20)).await;
        shown = instance.look().await?;
    }
    testbed.timeline.note("a reader", shown.to_string());
    // The wrong entry was set after `resumed`, so it cannot have expired within a TTL of that.
    let healed = if resumed.elapsed() < CACHE_TTL { Healed::Delete } else { Healed::Expiry };
    testbed.staleness =
        Some(Staleness { stale_ms: began.elapsed().as_millis(), healed_by: Some(healed) });
    Ok(())
}
