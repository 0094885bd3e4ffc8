//! 10,000 connections buy as fast as they can, while a shop tries to go about its business.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use futures_util::future::join_all;
use reqwest::{RequestBuilder, StatusCode, header::RETRY_AFTER};
use serde_json::json;

use super::{VERY_FAR, orders::with_hot_sku};
use crate::{
    deployment::{Deployment, Setup},
    figures::{Figures, median},
    rig::Rig,
    wrk::Load,
};

const CROWD: i64 = 10_000;
/// Of each kind, spread over the middle half of the run.
const PROBES: u32 = 50;

pub async fn crowd(rig: &Rig) -> anyhow::Result<Figures> {
    swamp(with_hot_sku(rig, Setup::default()).await?).await
}

/// One machine cannot send ten times what it commits, so the service is slowed instead.
pub async fn tenfold(rig: &Rig) -> anyhow::Result<Figures> {
    let env = vec![("FLASHSTOCK_BATCH_LINES", "32".into())];
    let shop = with_hot_sku(rig, Setup { distance: VERY_FAR, env, ..Setup::default() }).await?;
    let seconds = Some(rig.options.seconds.div_ceil(2));
    let capacity = shop.buy(Load { seconds, ..Load::buy("hot") }).await?.rate();
    Ok([vec![("capacity", capacity)], swamp(shop).await?].concat())
}

pub struct Probe {
    /// None if the connection failed.
    pub status: Option<StatusCode>,
    says_when_to_retry: bool,
    pub ms: f64,
}

pub async fn probe(after: Duration, request: RequestBuilder) -> Probe {
    tokio::time::sleep(after).await;
    let started = Instant::now();
    let response = request.send().await.ok();
    let mut probe = Probe { status: None, says_when_to_retry: false, ms: 0.0 };
    if let Some(response) = response {
        probe.says_when_to_retry = response.headers().contains_key(RETRY_AFTER);
        // Reading the body frees the connection for the next probe.
        probe.status = Some(response.status()).zip(response.bytes().await.ok()).map(|it| it.0);
    }
    Probe { ms: started.elapsed().as_secs_f64() * 1e3, ..probe }
}

async fn swamp(shop: Deployment<'_>) -> anyhow::Result<Figures> {
    let (instance, seconds) = (shop.first(), 2 * shop.rig.options.seconds);
    let length = Duration::from_secs(seconds);
    let (mut business, mut purchases) = (Vec::new(), Vec::new());
    for (n, hold) in (0..).zip(shop.hold("hot", PROBES as usize).await?) {
        let after = length / 4 + length / 2 * n / PROBES;
        let id = hold["id"].as_str().context("a hold has no id")?;
        let requests = [
            instance.post(&format!("/orders/{id}/confirm"), json!({})),
            instance.post("/skus/hot/adjustments", json!({"delta": 1})),
            instance.get("/healthz"),
            instance.get("/readyz"),
        ];
        business.extend(requests.map(|request| probe(after, request)));
        purchases.push(probe(after, instance.post("/orders", json!({"sku": "hot"}))));
    }
    let open = async {
        tokio::time::sleep(length * 3 / 4).await;
        instance.metric("connections", "").await
    };
    let load = Load { connections: CROWD, seconds: Some(seconds), ..Load::buy("hot") };

    let (reports, open, business, purchases) =
        tokio::join!(shop.buy_on_each(load), open, join_all(business), join_all(purchases));

    let with = |probes: &[Probe], status| probes.iter().filter(|it| it.status == status).count();
    let bought = with(&purchases, Some(StatusCode::CREATED));
    shop.expect_orders(bought.try_into()?, with(&purchases, None).try_into()?);
    let turned_away = purchases.iter().filter(|it| it.status.is_some_and(|it| !it.is_success()));
    let proper =
        |it: &Probe| it.status == Some(StatusCode::SERVICE_UNAVAILABLE) && it.says_when_to_retry;
    ensure!(turned_away.clone().all(proper), "a refusal was not a 503 with Retry-After");

    let report = reports?[0];
    let served = with(&business, Some(StatusCode::OK)) as f64 / business.len() as f64;
    let mut figures = vec![
        ("rate", report.rate()),
        ("offered", report.rate() + report.refusal_rate()),
        ("open", open?),
        ("broken", report.broken as f64),
        ("peak", instance.peak_mb()?),
        ("served", 100.0 * served),
        ("slowest", business.iter().map(|it| it.ms).fold(0.0, f64::max)),
    ];
    figures.extend(median(turned_away.map(|it| it.ms).collect()).map(|ms| ("refusal", ms)));
    shop.finish().await?;
    Ok(figures)
}
