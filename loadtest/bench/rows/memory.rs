//! Resident memory while 1,000 connections buy.

use std::time::Duration;

use anyhow::Context;

use super::{Figures, orders::with_hot_sku};
use crate::{deployment::Setup, rig::Rig, table::median, wrk::Load};

pub async fn resident(rig: &Rig, seconds: u64) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    let load = Load { connections: 1000, seconds: Some(seconds), ..Load::buy("hot") };
    let watch = async {
        let mut clock = tokio::time::interval(Duration::from_secs(seconds) / 100);
        let mut samples = Vec::new();
        for _ in 0..100 {
            clock.tick().await;
            samples.push(shop.first().resident_mb()?);
        }
        anyhow::Ok(samples)
    };

    let (report, samples) = tokio::try_join!(shop.buy(load), watch)?;

    let peak = shop.first().peak_mb()?;
    shop.finish().await?;
    let tenth = |n: usize| median(samples[n * 10..][..10].to_vec()).context("no samples");
    Ok(vec![("peak", peak), ("early", tenth(1)?), ("late", tenth(9)?), ("rate", report.rate())])
}
