//! Whether the speed lasts: after millions of orders, through ten minutes, and beside a prune.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde_json::json;

use super::{batch, bystanders::sell_during, orders::with_hot_sku, pgbench};
use crate::{
    deployment::{Deployment, PLENTY, Setup},
    figures::{Figures, median},
    instance::json,
    rig::{Database, Lifetime, Rig},
    wrk::Load,
};

const COMPARED_SECONDS: u64 = 20;
const PRUNED_ORDERS: i64 = 1_000_000;
const TENTHS: [&str; 10] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"];

async fn in_a_sale(rig: &Rig, database: Option<Database>) -> anyhow::Result<Deployment<'_>> {
    let shop = rig.deploy(Setup { database, ..Setup::default() }).await?;
    shop.post("/sales", json!({"sale": "drop"})).await?;
    shop.post("/skus", json!({"sku": "hot", "stock": PLENTY, "sale": "drop"})).await?;
    Ok(shop)
}

/// Batches get there sooner, and leave the same rows.
async fn sell_millions(rig: &Rig) -> anyhow::Result<Database> {
    let database = rig.new_database(Lifetime::AllRuns).await?;
    let shop = in_a_sale(rig, Some(database.clone())).await?;
    while shop.count("SELECT sum(sold)::bigint FROM stock").await? < rig.options.stored_orders {
        batch::send(&shop, 5).await?;
    }
    shop.finish().await?;
    Ok(database)
}

pub async fn aged(rig: &Rig) -> anyhow::Result<Figures> {
    let database = Some(rig.aged.get_or_try_init(|| sell_millions(rig)).await?.clone());
    let load = Load { seconds: Some(COMPARED_SECONDS), ..Load::buy("hot") };

    let shop = rig.deploy(Setup { database, ..Setup::default() }).await?;
    let wal_before = rig.wal_bytes().await?;
    let old = shop.buy(load.clone()).await?;
    let wal = (rig.wal_bytes().await? - wal_before) / old.succeeded as f64;
    let mut figures = vec![("rate", old.rate()), ("wal", wal), ("peak", shop.first().peak_mb()?)];
    for (name, path) in [("report", "/sales/drop/report"), ("totals", "/totals?sale=drop")] {
        let mut times = Vec::new();
        for _ in 0..5 {
            let started = Instant::now();
            let sold = json(shop.first().get(path)).await?["sold"].as_i64();
            times.push(started.elapsed().as_secs_f64() * 1e3);
            ensure!(sold >= Some(rig.options.stored_orders), "{path} has sold {sold:?}");
        }
        figures.push((name, median(times).context("no answer")?));
    }
    // Or the new database would pay for this one's dirty pages.
    sqlx::query("CHECKPOINT").execute(&shop.database.pool).await?;
    shop.finish().await?;

    let shop = in_a_sale(rig, None).await?;
    figures.push(("fresh", shop.buy(load).await?.rate()));
    shop.finish().await?;
    Ok(figures)
}

/// One SKU in a sale, with a synchronous standby, for `--long-seconds`. The best SQL runs on the same servers.
pub async fn sustained(rig: &Rig) -> anyhow::Result<Figures> {
    let (rig, _standby) = rig.with_standby().await?;
    let sql = pgbench::guarded_update(&rig, Duration::ZERO).await?;
    let mut figures =
        vec![("sql", sql.iter().find(|(name, _)| *name == "rate").context("no rate")?.1)];
    // An audit of so many would take as long again. What is stored is counted all the same.
    let shop = in_a_sale(&rig, Some(rig.new_database(Lifetime::AllRuns).await?)).await?;
    let tenth = Load { seconds: Some(rig.options.long_seconds / 10), ..Load::buy("hot") };
    let mut rates = Vec::new();
    let mut p99: f64 = 0.0;
    let mut resident = Vec::new();
    for name in TENTHS {
        let report = shop.buy(tenth.clone()).await?;
        figures.push((name, report.rate()));
        rates.push(report.rate());
        p99 = p99.max(report.p99_ms);
        resident.push(shop.first().resident_mb()?);
    }
    figures.extend([
        ("rate", rates.iter().sum::<f64>() / 10.0),
        ("p99", p99),
        ("peak", shop.first().peak_mb()?),
        ("early", resident[1]),
        ("late", resident[9]),
    ]);
    shop.finish().await?;
    Ok(figures)
}

/// The hot SKU sells alone, and then while all the old orders are pruned.
pub async fn prune(rig: &Rig) -> anyhow::Result<Figures> {
    let database =
        rig.seed(Lifetime::Row, include_str!("../seeds/stored.sql"), PRUNED_ORDERS).await?;
    let shop = with_hot_sku(rig, Setup { database: Some(database), ..Setup::default() }).await?;
    let control = shop.buy(Load::buy("hot")).await?.rate();
    let pruning = async {
        let started = Instant::now();
        rig.run("prune --before 2025-01-01T00:00:00Z", &shop.database).await?;
        Ok(vec![("seconds", started.elapsed().as_secs_f64()), ("control", control)])
    };

    let mut figures = sell_during(&shop, Duration::from_secs(300), pruning).await?;

    figures.push(("peak", shop.first().peak_mb()?));
    shop.expect_orders(-PRUNED_ORDERS, 0);
    shop.finish().await?;
    Ok(figures)
}
