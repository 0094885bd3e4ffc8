//! How fast orders commit.

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::json;

use super::VERY_FAR;
use crate::{
    deployment::{Deployment, PLENTY, Setup, check_stored},
    figures::Figures,
    instance::json,
    rig::Rig,
    starters::{LockServers, Topology},
    wrk::{Load, Report},
};

const TAIL: u32 = 10_000;

/// Runs the load and ends the deployment.
pub async fn measure(shop: Deployment<'_>, load: Load) -> anyhow::Result<Figures> {
    let batches = async || shop.first().metric("batch_commands_count", "").await;
    let (wal_before, batches_before) = (shop.rig.wal_bytes().await?, batches().await?);
    let report = shop.buy(load).await?;
    let orders = report.succeeded as f64;
    let figures = vec![
        ("rate", report.rate()),
        ("p50", report.p50_ms),
        ("p99", report.p99_ms),
        ("batch", orders / (batches().await? - batches_before)),
        ("wal", (shop.rig.wal_bytes().await? - wal_before) / orders),
    ];
    shop.finish().await?;
    Ok(figures)
}

pub async fn with_hot_sku(rig: &Rig, setup: Setup) -> anyhow::Result<Deployment<'_>> {
    let shop = rig.deploy(setup).await?;
    shop.supply("hot", PLENTY).await?;
    Ok(shop)
}

async fn with_long_tail(rig: &Rig) -> anyhow::Result<Deployment<'_>> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    let skus = (1..=TAIL).map(|n| json!({"sku": format!("s{n}"), "stock": PLENTY}));
    shop.post_all("/skus", skus).await?;
    Ok(shop)
}

pub async fn hot(rig: &Rig, distance: Duration, connections: i64) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup { distance, ..Setup::default() }).await?;
    measure(shop, Load { connections, ..Load::buy("hot") }).await
}

pub async fn in_sale(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    shop.post("/sales", json!({"sale": "drop"})).await?;
    shop.post("/skus", json!({"sku": "hot", "stock": PLENTY, "sale": "drop"})).await?;
    measure(shop, Load::buy("hot")).await
}

pub async fn limit(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup::default()).await?;
    shop.post("/sales", json!({"sale": "drop", "per_buyer_limit": 1})).await?;
    shop.post("/skus", json!({"sku": "hot", "stock": PLENTY, "sale": "drop"})).await?;
    measure(shop, Load::order(json!({"sku": "hot", "quantity": 1, "hold_seconds": 86_400}))).await
}

pub async fn spread(rig: &Rig) -> anyhow::Result<Figures> {
    measure(with_long_tail(rig).await?, Load::buy(&format!("s$upto{TAIL}"))).await
}

pub async fn carts(rig: &Rig) -> anyhow::Result<Figures> {
    let any = format!("s$upto{TAIL}");
    let items = ["hot", &any, &any].map(|sku| json!({"sku": sku, "quantity": 1}));
    measure(with_long_tail(rig).await?, Load::order(json!({"items": items}))).await
}

pub async fn two_instances(rig: &Rig, topology: Topology) -> anyhow::Result<Figures> {
    let servers = LockServers::start(topology, &rig.new_path()).await?;
    let env = vec![
        ("FLASHSTOCK_LOCK", servers.lock().to_string()),
        ("FLASHSTOCK_LOCK_URLS", servers.lock_urls().join(",")),
        ("FLASHSTOCK_REDIS_URL", servers.redis_url()),
    ];
    let shop = with_hot_sku(rig, Setup { instances: 2, env, ..Setup::default() }).await?;

    let each = shop.buy_on_each(Load::buy("hot")).await?;

    for instance in &shop.instances {
        let fallbacks = instance.metric("lock_fallbacks_total", "").await?;
        ensure!(fallbacks == 0.0, "an instance fell back to the Postgres lock");
    }
    shop.finish().await?;
    let both = Report::merge(&each).served()?;
    let slower = each[0].rate().min(each[1].rate());
    Ok(vec![("rate", both.rate()), ("slower", slower), ("p99", both.p99_ms)])
}

pub async fn segments(rig: &Rig, segments: u32) -> anyhow::Result<Figures> {
    let shop = rig.deploy(Setup { instances: 4, distance: VERY_FAR, ..Setup::default() }).await?;
    shop.post("/skus", json!({"sku": "hot", "stock": PLENTY, "segments": segments})).await?;
    let report = shop.buy(Load::buy("hot")).await?;
    shop.finish().await?;
    Ok(vec![("rate", report.rate()), ("p99", report.p99_ms)])
}

pub async fn hold_and_confirm(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    let hold = Load::order(json!({"sku": "hot", "quantity": 1, "hold_seconds": 600}));

    let report = Load { mode: Some("pairs"), ..hold }.run(rig, shop.first()).await?.served()?;

    let (confirms, holds) = (report.tally, report.succeeded - report.tally);
    ensure!(holds - confirms <= report.unanswered, "{confirms} of {holds} holds were confirmed");
    let confirmed = shop.count("SELECT count(*) FROM orders WHERE status = 'confirmed'").await?;
    check_stored(confirmed, confirms, report.unanswered)?;
    shop.expect_orders(holds, report.unanswered);
    shop.finish().await?;
    Ok(vec![("rate", confirms as f64 / report.seconds), ("p99", report.p99_ms)])
}

/// The best rate of the lab's `fenced-lock`, which keeps books of its own.
pub async fn lock_per_order(rig: &Rig) -> anyhow::Result<Figures> {
    let env = vec![("FLASHSTOCK_LAB", "true".into())];
    let shop = rig.deploy(Setup { env, ..Setup::default() }).await?;
    let (mut best, seconds) = ((0.0, 0), Some(rig.options.seconds.div_ceil(4)));
    for connections in [1, 4, 16, 64] {
        let sku = format!("hot-{connections}");
        shop.post("/lab/fenced-lock/skus", json!({"sku": sku, "stock": PLENTY})).await?;
        let orders = Load::get("/lab/fenced-lock/orders");
        let load = Load { body: json!({"sku": sku}), connections, seconds, ..orders };

        let report = load.run(rig, shop.first()).await?;

        let books = json(shop.first().get(&format!("/lab/fenced-lock/skus/{sku}"))).await?;
        let sold = books["sold"].as_i64().context("the lab's books have no `sold`")?;
        check_stored(sold, report.succeeded, report.unanswered)?;
        if report.rate() > best.0 {
            best = (report.rate(), connections);
        }
    }
    ensure!(best.0 > 0.0, "the lab took no order");
    shop.finish().await?;
    Ok(vec![("rate", best.0), ("connections", best.1 as f64)])
}
