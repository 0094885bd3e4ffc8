//! Resident memory under load.

use std::time::Duration;

use anyhow::Context;

use super::orders::with_hot_sku;
use crate::{
    deployment::Setup,
    figures::{Figures, median},
    instance::Instance,
    rig::Rig,
    wrk::Load,
};

pub async fn resident(rig: &Rig, seconds: u64) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    let load = Load { connections: 1000, seconds: Some(seconds), ..Load::buy("hot") };
    let (report, memory) = tokio::try_join!(shop.buy(load), watch(shop.first(), seconds))?;
    shop.finish().await?;
    Ok([memory, vec![("rate", report.rate())]].concat())
}

/// The peak so far, and the medians of the second and the last tenth of the next `seconds`.
pub async fn watch(instance: &Instance, seconds: u64) -> anyhow::Result<Figures> {
    let mut clock = tokio::time::interval(Duration::from_secs(seconds) / 100);
    let mut samples = Vec::new();
    for _ in 0..100 {
        clock.tick().await;
        samples.push(instance.resident_mb()?);
    }
    let tenth = |n: usize| median(samples[n * 10..][..10].to_vec()).context("no samples");
    Ok(vec![("peak", instance.peak_mb()?), ("early", tenth(1)?), ("late", tenth(9)?)])
}
