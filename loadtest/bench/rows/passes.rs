//! Buyers' browsers call with passes.

use std::{
    fs::File,
    io::{BufWriter, Write},
    ops::Range,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use anyhow::{Context, ensure};
use flashstock::internals::sign_pass;
use futures_util::future::join_all;
use reqwest::StatusCode;
use serde_json::json;

use super::{orders::measure, overload::probe, reads::refusals};
use crate::{
    deployment::{Deployment, PLENTY, Setup},
    figures::Figures,
    rig::Rig,
    wrk::Load,
};

const SECRET: &str = "the benchmark's secret is long enough to sign with";
const WRONG_SECRET: &str = "a secret that the service has never been given";
/// More holds than any machine here commits, so that no buyer comes twice in one load.
const BUYERS_PER_SECOND: u64 = 100_000;
/// Spread over the middle half of a flood.
const CONFIRMS: u32 = 200;

async fn open_drop(rig: &Rig, stock: i64) -> anyhow::Result<Deployment<'_>> {
    let env = vec![("FLASHSTOCK_PASS_SECRETS", SECRET.into())];
    let shop = rig.deploy(Setup { env, ..Setup::default() }).await?;
    shop.post("/sales", json!({"sale": "drop", "per_buyer_limit": 1, "hold_seconds": 86_400}))
        .await?;
    shop.post("/skus", json!({"sku": "hot", "stock": stock, "sale": "drop"})).await?;
    Ok(shop)
}

/// Each of `buyers` in turn asks for a hold. The passes are signed beforehand, as the shop's would be.
fn holds_by(rig: &Rig, buyers: Range<u64>, secret: &str) -> anyhow::Result<Load> {
    let exp = SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs() + 86_400;
    let path = rig.new_path();
    let mut file = BufWriter::new(File::create(&path)?);
    for number in buyers {
        // Scattered and of the same length, like the other rows' random buyers.
        let buyer = format!("{:016x}", number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        writeln!(
            file,
            "{}",
            sign_pass(&json!({"sub": buyer, "sale": "drop", "exp": exp}), secret)?
        )?;
    }
    file.flush()?;
    let body = json!({"sku": "hot", "quantity": 1});
    Ok(Load { body, mode: Some("passes"), file: Some(path), ..Load::get("/orders") })
}

/// The buyers of the load with this number, none of whom is in another.
fn crowd(rig: &Rig, load: u64) -> Range<u64> {
    let size = BUYERS_PER_SECOND * rig.options.seconds;
    load * size..(load + 1) * size
}

pub async fn holds(rig: &Rig) -> anyhow::Result<Figures> {
    let load = holds_by(rig, crowd(rig, 0), SECRET)?;
    measure(open_drop(rig, PLENTY).await?, load).await
}

pub async fn sold_out(rig: &Rig) -> anyhow::Result<Figures> {
    const SUPPLY: i64 = 100;
    let load = holds_by(rig, crowd(rig, 0), SECRET)?;
    refusals(open_drop(rig, SUPPLY).await?, load, SUPPLY).await
}

pub async fn memory(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = open_drop(rig, PLENTY).await?;
    let mut buyers = 0;
    let mut loads = 0;
    while buyers < rig.options.pass_buyers {
        buyers += shop.buy(holds_by(rig, crowd(rig, loads), SECRET)?).await?.succeeded;
        loads += 1;
    }
    let figures = vec![("buyers", buyers as f64), ("peak", shop.first().peak_mb()?)];
    shop.finish().await?;
    Ok(figures)
}

pub async fn floods(rig: &Rig) -> anyhow::Result<Figures> {
    let bad = flood(rig, holds_by(rig, 0..1000, WRONG_SECRET)?, "unauthorized").await?;
    let one = flood(rig, holds_by(rig, 0..1, SECRET)?, "rate_limited").await?;
    Ok(vec![
        ("bad", bad.rate),
        ("bad-refused", bad.refused_confirms as f64),
        ("bad-p99", bad.confirms_p99_ms),
        ("one", one.rate),
        ("one-refused", one.refused_confirms as f64),
        ("one-p99", one.confirms_p99_ms),
    ])
}

struct Flood {
    rate: f64,
    refused_confirms: usize,
    confirms_p99_ms: f64,
}

/// The shop confirms holds while `load` is turned away with `code`.
async fn flood(rig: &Rig, load: Load, code: &str) -> anyhow::Result<Flood> {
    let shop = open_drop(rig, PLENTY).await?;
    shop.supply("paid", PLENTY).await?;
    let length = Duration::from_secs(rig.options.seconds);
    let mut confirms = Vec::new();
    for (number, hold) in (0..).zip(shop.hold("paid", CONFIRMS as usize).await?) {
        let id = hold["id"].as_str().context("a hold has no id")?;
        let confirm = shop.first().post(&format!("/orders/{id}/confirm"), json!({}));
        confirms.push(probe(length / 4 + length / 2 * number / CONFIRMS, confirm));
    }

    let (reports, mut confirms) = tokio::join!(shop.buy_on_each(load), join_all(confirms));

    let report = reports?[0];
    let turned_away = shop.first().metric("http_requests_total", code).await?;
    ensure!(turned_away > report.refused as f64 / 2.0, "most of the flood was not `{code}`");
    shop.finish().await?;
    confirms.sort_by(|a, b| a.ms.total_cmp(&b.ms));
    Ok(Flood {
        rate: report.refusal_rate(),
        refused_confirms: confirms.iter().filter(|it| it.status != Some(StatusCode::OK)).count(),
        confirms_p99_ms: confirms[confirms.len() * 99 / 100 - 1].ms,
    })
}
