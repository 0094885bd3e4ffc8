//! Faults of the buyers and their instances.

use crate::lab::{
    instance::Instance,
    testbed::{LONG_LEASE, SHORT_LEASE, Testbed},
    tracer::{Call, Intent, Step},
};

/// A long pause: of one request, or of its whole instance, watchdog and all.
#[derive(Clone, Copy, PartialEq)]
pub enum Pause {
    Slow,
    Frozen,
}

/// A buyer who has the lock, if there is one, and is stalled after `step`.
pub async fn holder(instance: &Instance, name: char, step: Step) -> anyhow::Result<Call> {
    instance.send(name, Intent::Buy, Some(step)).stalled().await
}

/// A buyer who has read the stock too, unless the strategy keeps them out.
pub async fn rival(instance: &Instance, name: char) -> anyhow::Result<Call> {
    instance.send(name, Intent::Buy, Some(Step::Read)).settled().await
}

/// No one writes until everyone has read, or been kept from reading.
pub async fn crowd(
    testbed: &mut Testbed,
    units: i64,
    buyers: usize,
    instances: usize,
) -> anyhow::Result<()> {
    let mut running = vec![testbed.open(units).await?];
    for _ in 1..instances {
        running.push(testbed.instance().await?);
    }
    let mut calls = vec![holder(&running[0], 'A', Step::Read).await?];
    for (name, instance) in ('A'..).zip(running.iter().cycle()).take(buyers).skip(1) {
        calls.push(rival(instance, name).await?);
    }
    testbed.finish(calls).await
}

pub async fn holder_fails(testbed: &mut Testbed) -> anyhow::Result<()> {
    let one = testbed.open(5).await?;
    let two = testbed.instance().await?;
    holder(&one, 'A', Step::Read).await?.fail().await?;
    five_more(testbed, &two).await
}

pub async fn holder_dies(testbed: &mut Testbed, step: Step) -> anyhow::Result<()> {
    let one = testbed.open(5).await?;
    let two = testbed.instance().await?;
    let _a = holder(&one, 'A', step).await?;
    one.kill().await;
    five_more(testbed, &two).await
}

/// Their instance is already running, since its start could outlast the lease that they are to meet.
async fn five_more(testbed: &mut Testbed, two: &Instance) -> anyhow::Result<()> {
    testbed.finish(('B'..='F').map(|name| two.send(name, Intent::Buy, None))).await
}

/// A reads the last unit and takes longer than a lease to write. Then B comes for it.
pub async fn slow_holder(testbed: &mut Testbed, pause: Pause) -> anyhow::Result<()> {
    let one = testbed.open(1).await?;
    let two = testbed.instance().await?;
    let a = holder(&one, 'A', Step::Read).await?;
    let frozen = if pause == Pause::Frozen { Some(one.freeze().await?) } else { None };
    testbed.outlast("the lease", testbed.settings.lock_lease).await;
    let b = overtaker(&two).await?;
    if let Some(frozen) = frozen {
        one.thaw(frozen);
    }
    testbed.finish([a, b]).await
}

/// A buyer who has bought, unless the lock keeps them out.
pub async fn overtaker(instance: &Instance) -> anyhow::Result<Call> {
    instance.send('B', Intent::Buy, None).settled().await
}

/// A has sold, and releases only when the lock has passed to B. A's own write is harmless, so any
/// oversell comes from C getting in beside B.
pub async fn late_release(testbed: &mut Testbed, step: Step) -> anyhow::Result<()> {
    let one = testbed.open(2).await?;
    // Only A's lease is meant to run out.
    testbed.settings.lock_lease = LONG_LEASE;
    let two = testbed.instance().await?;
    let a = holder(&one, 'A', step).await?;
    let frozen = one.freeze().await?;
    testbed.outlast("the lease", SHORT_LEASE).await;
    let b = holder(&two, 'B', Step::Read).await?;
    one.thaw(frozen);
    testbed.finish([a]).await?;
    let c = rival(&one, 'C').await?;
    testbed.finish([b, c]).await
}
