//! The two cache races, and the measure of how long a wrong count is served after each.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    Pause,
    buyers::{holder, overtaker},
};
use crate::lab::{
    actor::{Answer, Job, Step},
    instance::Instance,
    report::{Healed, Staleness},
    stage::{CACHE_DELAY, CACHE_TTL, Stage},
};

/// A commits first, and reaches the cache after B.
pub async fn stalled_writer(stage: &mut Stage) -> anyhow::Result<()> {
    let (one, two) = (open(stage).await?, stage.instance().await?);
    let a = holder(&one, 'A', Step::Written).await?;
    let b = overtaker(&two).await?;
    let resumed = Instant::now();
    stage.finish([a, b]).await?;
    measure(stage, &two, resumed).await
}

/// R queries before B's sale, and fills the cache after it.
pub async fn stalled_reader(
    stage: &mut Stage,
    instances: usize,
    pause: Option<Pause>,
) -> anyhow::Result<()> {
    let one = open(stage).await?;
    let other = if instances > 1 { stage.instance().await? } else { one.clone() };
    let r = one.send('R', Job::Look, Some(Step::Read)).stalled().await?;
    let mut frozen = None;
    if pause == Some(Pause::Frozen) {
        frozen = Some(one.freeze().await?);
        stage.outlast("the lease", stage.settings.lock_lease).await;
    }
    let b = overtaker(&other).await?;
    if pause == Some(Pause::Slow) {
        stage.outlast("the delay", CACHE_DELAY).await;
    }
    let resumed = Instant::now();
    if let Some(frozen) = frozen {
        one.thaw(frozen);
    }
    stage.finish([r, b]).await?;
    measure(stage, &other, resumed).await
}

async fn open(stage: &mut Stage) -> anyhow::Result<Arc<Instance>> {
    let one = stage.open(10).await?;
    if stage.is_real() {
        // Making the SKU is a write too, and its second delete must not get the credit.
        stage.outlast("the delay", CACHE_DELAY).await;
    }
    Ok(one)
}

/// Reads until the count is right. Every write has been answered by now.
async fn measure(stage: &mut Stage, instance: &Instance, resumed: Instant) -> anyhow::Result<()> {
    let began = Instant::now();
    let mut shown = instance.look().await?;
    let truth = Answer::Shown(stage.books().await?.stock);
    stage.timeline.note("a reader", shown.to_string());
    if shown == truth {
        stage.staleness = Some(Staleness { stale_ms: 0, healed_by: None });
        return Ok(());
    }
    while shown != truth {
        tokio::time::sleep(Duration::from_millis(20)).await;
        shown = instance.look().await?;
    }
    stage.timeline.note("a reader", shown.to_string());
    // The wrong entry was set after `resumed`, so it cannot have expired within a TTL of that.
    let healed = if resumed.elapsed() < CACHE_TTL { Healed::Delete } else { Healed::Expiry };
    stage.staleness =
        Some(Staleness { stale_ms: began.elapsed().as_millis(), healed_by: Some(healed) });
    Ok(())
}
