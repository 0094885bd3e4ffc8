//! The hot SKU while its events are sent to an endpoint, or cannot be.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use axum::{Json, Router, routing::post};
use flashstock::internals::local::free_port;
use serde::Deserialize;
use time::OffsetDateTime;
use tokio::{net::TcpListener, time::sleep};
use tokio_util::task::AbortOnDropHandle;

use super::{memory, orders::with_hot_sku};
use crate::{
    deployment::{Deployment, Setup},
    figures::Figures,
    instance::json,
    rig::Rig,
    wrk::Load,
};

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct Delivery {
    data: Vec<Event>,
}

#[derive(Deserialize)]
struct Event {
    id: String,
    #[serde(with = "time::serde::rfc3339")]
    at: OffsetDateTime,
}

/// Each event's id, and the milliseconds from its commit's load to its arrival.
type Arrivals = Mutex<Vec<(usize, f64)>>;

pub async fn delivered(rig: &Rig) -> anyhow::Result<Figures> {
    let (listener, arrivals) =
        (TcpListener::bind("127.0.0.1:0").await?, Arc::<Arrivals>::default());
    let (port, record) = (listener.local_addr()?.port(), arrivals.clone());
    let receive = async move |Json(Delivery { data }): Json<Delivery>| {
        let now = OffsetDateTime::now_utc();
        let arrival =
            |it: &Event| (it.id.parse().unwrap_or(0), (now - it.at).as_seconds_f64() * 1e3);
        record.lock().expect("no panic").extend(data.iter().map(arrival));
    };
    let server = axum::serve(listener, Router::new().route("/", post(receive)));
    let _server = AbortOnDropHandle::new(tokio::spawn(server.into_future()));
    let shop = sending_to(rig, port).await?;

    let report = shop.buy(Load::buy("hot")).await?;

    let ended = Instant::now();
    shop.first().until_idle().await?;
    while json(shop.first().get("/webhooks")).await?["webhooks"][0]["lag_events"] != 0 {
        ensure!(ended.elapsed() < PATIENCE, "the endpoint never catches up");
        sleep(Duration::from_millis(20)).await;
    }
    let events = shop.count("SELECT max(last_id) FROM events").await?;
    shop.finish().await?;
    let (ids, mut lags): (Vec<_>, Vec<_>) =
        arrivals.lock().expect("no panic").iter().copied().unzip();
    ensure!(
        ids.into_iter().eq(1..=events as usize),
        "the endpoint did not get each event once, in order"
    );
    lags.sort_by(f64::total_cmp);
    let [p50, p99] = [50, 99].map(|part| lags[lags.len() * part / 100]);
    Ok(vec![("rate", report.rate()), ("lag50", p50), ("lag99", p99)])
}

/// After the rate is measured, the backlog grows for twice as long again.
pub async fn dead(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = sending_to(rig, free_port()?).await?;

    let report = shop.buy(Load::buy("hot")).await?;
    let seconds = 2 * rig.options.seconds;
    let longer = Load { seconds: Some(seconds), ..Load::buy("hot") };
    let (_, memory) = tokio::try_join!(shop.buy(longer), memory::watch(shop.first(), seconds))?;

    let shown = json(shop.first().get("/webhooks")).await?["webhooks"][0].take();
    shown["last_error"].as_str().with_context(|| format!("nothing was tried: {shown}"))?;
    shop.finish().await?;
    Ok([vec![("rate", report.rate())], memory].concat())
}

async fn sending_to(rig: &Rig, port: u16) -> anyhow::Result<Deployment<'_>> {
    let env = vec![
        ("FLASHSTOCK_WEBHOOK_URL", format!("http://127.0.0.1:{port}/")),
        ("FLASHSTOCK_WEBHOOK_SECRETS", format!("whsec_{}", uuid::Uuid::new_v4().simple())),
    ];
    with_hot_sku(rig, Setup { env, ..Setup::default() }).await
}
