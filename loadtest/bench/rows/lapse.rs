//! Many holds run out in the same instant, while others buy the same SKU.

use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::json;

use crate::{
    deployment::{Deployment, PLENTY, Setup},
    figures::Figures,
    rig::Rig,
    wrk::Load,
};

const PATIENCE: Duration = Duration::from_secs(300);

pub async fn together(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    shop.supply("hot", rig.options.lapsing_holds).await?;
    hold_all(&shop, "hot").await?;
    shop.post("/skus/hot/adjustments", json!({"delta": PLENTY})).await?;

    run_out(&shop, "hot").await?;
    let buyers = Load { seconds: Some(PATIENCE.as_secs()), ..Load::buy("hot") };
    let buyers = buyers.start(rig, shop.first())?;
    let took = until_swept(&shop, "hot").await?;
    let report = buyers.stop().await?.served()?;

    shop.expect_orders(report.succeeded, report.unanswered);
    shop.finish().await?;
    Ok(vec![("seconds", took.as_secs_f64()), ("rate", report.rate()), ("p99", report.p99_ms)])
}

/// Holds all of a SKU that has `--lapsing-holds` units, a unit to a buyer.
pub async fn hold_all(shop: &Deployment<'_>, sku: &str) -> anyhow::Result<()> {
    let hold = Load::order(json!({"sku": sku, "hold_seconds": 86_400}));
    while held(shop, sku).await? < shop.rig.options.lapsing_holds {
        let before = held(shop, sku).await?;
        shop.buy_on_each(Load { seconds: Some(1), ..hold.clone() }).await?;
        ensure!(held(shop, sku).await? > before, "no hold was placed");
    }
    // The last of those requests must be refused before there is stock again.
    shop.first().until_idle().await
}

/// Stands in for the clock: when this commits, every hold on the SKU is overdue at once.
pub async fn run_out(shop: &Deployment<'_>, sku: &str) -> sqlx::Result<()> {
    let sql = "UPDATE orders SET expires_at = now() WHERE status = 'held' AND skus[1] = $1";
    sqlx::query(sql).bind(sku).execute(&shop.database.pool).await.map(drop)
}

pub async fn until_swept(shop: &Deployment<'_>, sku: &str) -> anyhow::Result<Duration> {
    let started = Instant::now();
    while held(shop, sku).await? > 0 {
        ensure!(started.elapsed() < PATIENCE, "the holds were never swept");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    Ok(started.elapsed())
}

async fn held(shop: &Deployment<'_>, sku: &str) -> sqlx::Result<i64> {
    let sql = "SELECT sum(held)::bigint FROM stock WHERE sku = $1";
    sqlx::query_scalar(sql).bind(sku).fetch_one(&shop.database.pool).await
}
