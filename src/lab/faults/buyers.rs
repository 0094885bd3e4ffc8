//! Faults of the buyers and their instances.

use super::Pause;
use crate::lab::{
    actor::{Call, Job, Step},
    instance::Instance,
    stage::{LONG_LEASE, SHORT_LEASE, Stage},
};

/// A buyer who has the lock, if there is one, and is stalled after `step`.
pub async fn holder(instance: &Instance, name: char, step: Step) -> anyhow::Result<Call> {
    instance.send(name, Job::Buy, Some(step)).stalled().await
}

/// A buyer who has read the stock too, unless the strategy keeps them out.
pub async fn rival(instance: &Instance, name: char) -> anyhow::Result<Call> {
    instance.send(name, Job::Buy, Some(Step::Read)).settled().await
}

/// No one writes until everyone has read, or been kept from reading.
pub async fn crowd(
    stage: &mut Stage,
    units: i64,
    buyers: usize,
    instances: usize,
) -> anyhow::Result<()> {
    let mut running = vec![stage.open(units).await?];
    for _ in 1..instances {
        running.push(stage.instance().await?);
    }
    let mut calls = vec![holder(&running[0], 'A', Step::Read).await?];
    for (name, instance) in ('A'..).zip(running.iter().cycle()).take(buyers).skip(1) {
        calls.push(rival(instance, name).await?);
    }
    stage.finish(calls).await
}

pub async fn holder_fails(stage: &mut Stage) -> anyhow::Result<()> {
    let one = stage.open(5).await?;
    holder(&one, 'A', Step::Read).await?.fail().await?;
    five_more(stage).await
}

pub async fn holder_dies(stage: &mut Stage, step: Step) -> anyhow::Result<()> {
    let one = stage.open(5).await?;
    let _a = holder(&one, 'A', step).await?;
    one.kill().await;
    five_more(stage).await
}

async fn five_more(stage: &mut Stage) -> anyhow::Result<()> {
    let two = stage.instance().await?;
    stage.finish(('B'..='F').map(|name| two.send(name, Job::Buy, None))).await
}

/// A reads the last unit and takes longer than a lease to write. Then B comes for it.
pub async fn slow_holder(stage: &mut Stage, pause: Pause) -> anyhow::Result<()> {
    let (one, two) = (stage.open(1).await?, stage.instance().await?);
    let a = holder(&one, 'A', Step::Read).await?;
    let frozen = if pause == Pause::Frozen { Some(one.freeze().await?) } else { None };
    stage.outlast("the lease", stage.settings.lock_lease).await;
    let b = overtaker(&two).await?;
    if let Some(frozen) = frozen {
        one.thaw(frozen);
    }
    stage.finish([a, b]).await
}

/// A buyer who has bought, unless the lock keeps them out.
pub async fn overtaker(instance: &Instance) -> anyhow::Result<Call> {
    instance.send('B', Job::Buy, None).settled().await
}

/// A has sold, and releases only when the lock has passed to B. A's own write is harmless, so any
/// oversell comes from C getting in beside B.
pub async fn late_release(stage: &mut Stage, step: Step) -> anyhow::Result<()> {
    let one = stage.open(2).await?;
    // Only A's lease is meant to run out.
    stage.settings.lock_lease = LONG_LEASE;
    let two = stage.instance().await?;
    let a = holder(&one, 'A', step).await?;
    let frozen = one.freeze().await?;
    stage.outlast("the lease", SHORT_LEASE).await;
    let b = holder(&two, 'B', Step::Read).await?;
    one.thaw(frozen);
    stage.finish([a]).await?;
    let c = rival(&one, 'C').await?;
    stage.finish([b, c]).await
}
