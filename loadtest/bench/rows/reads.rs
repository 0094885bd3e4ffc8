//! Requests that write nothing, which are most of a flash sale.

use anyhow::ensure;
use serde_json::json;

use super::orders::with_hot_sku;
use crate::{
    deployment::{Deployment, Setup},
    figures::Figures,
    rig::Rig,
    wrk::Load,
};

pub async fn get(rig: &Rig, path: &str) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    let report = Load::get(path).run(rig, shop.first()).await?.served()?;
    shop.finish().await?;
    Ok(vec![("rate", report.rate()), ("p99", report.p99_ms)])
}

pub async fn sold_out(rig: &Rig) -> anyhow::Result<Figures> {
    const SUPPLY: i64 = 100;
    let shop = rig.deploy(Setup::default()).await?;
    // In a sale, so that its refusals are stored for the report.
    shop.post("/sales", json!({"sale": "drop"})).await?;
    shop.post("/skus", json!({"sku": "hot", "stock": SUPPLY, "sale": "drop"})).await?;
    refusals(shop, Load::buy("hot"), SUPPLY).await
}

/// Runs a load that buys all of `supply` and goes on asking, and ends the deployment.
pub async fn refusals(shop: Deployment<'_>, load: Load, supply: i64) -> anyhow::Result<Figures> {
    let report = shop.buy_on_each(load).await?[0];

    ensure!(report.succeeded == supply, "{} of {supply} units were sold", report.succeeded);
    // To wrk, a 503 is a refusal like any other.
    let sold_out = shop.first().metric("http_requests_total", "insufficient_stock").await?;
    ensure!(sold_out >= report.refused as f64, "some refusals were not for lack of stock");
    shop.finish().await?;
    Ok(vec![("rate", report.refusal_rate()), ("p99", report.p99_ms)])
}
