//! `POST /orders/batch` at full rate: first its speed, then its memory for twice as long.

use anyhow::ensure;
use serde_json::json;

use super::{memory, orders::with_hot_sku};
use crate::{
    deployment::{Deployment, Setup},
    figures::Figures,
    rig::Rig,
    wrk::{Load, Report},
};

const ORDERS: i64 = 100;
const CONNECTIONS: i64 = 32;

pub async fn batches(rig: &Rig) -> anyhow::Result<Figures> {
    let (shop, seconds) = (with_hot_sku(rig, Setup::default()).await?, rig.options.seconds);
    // Names the cause at once where a binary lacks the route.
    shop.post("/orders/batch", json!({"orders": [{"sku": "hot"}]})).await?;
    shop.expect_orders(1, 0);

    let wal_before = rig.wal_bytes().await?;
    let report = send(&shop, seconds).await?;
    let orders = (report.succeeded * ORDERS) as f64;
    let wal = (rig.wal_bytes().await? - wal_before) / orders;
    let (later, memory) =
        tokio::try_join!(send(&shop, 2 * seconds), memory::watch(shop.first(), 2 * seconds))?;

    let acknowledged = orders + (later.succeeded * ORDERS) as f64;
    let counted = shop.first().metric("orders_total", "").await?;
    ensure!(counted >= acknowledged, "{acknowledged} orders were acknowledged, {counted} counted");
    shop.finish().await?;
    Ok([vec![("rate", orders / report.seconds), ("p99", report.p99_ms), ("wal", wal)], memory]
        .concat())
}

pub async fn send(shop: &Deployment<'_>, seconds: u64) -> anyhow::Result<Report> {
    let order = json!({"sku": "hot", "quantity": 1, "buyer": "$buyer", "idempotency_key": "$key"});
    let load = Load {
        body: json!({"orders": vec![order; ORDERS as usize]}),
        mode: Some("batches"),
        connections: CONNECTIONS,
        seconds: Some(seconds),
        ..Load::get("/orders/batch")
    };
    let report = load.run(shop.rig, shop.first()).await?.served()?;
    // The status is 200 whatever became of the orders.
    let spoilt = report.succeeded - report.tally;
    ensure!(spoilt == 0, "an order failed in {spoilt} of {} batches", report.succeeded);
    shop.expect_orders(report.succeeded * ORDERS, report.unanswered * ORDERS);
    // What wrk left behind would take the next load's room in the queue.
    shop.first().until_idle().await?;
    Ok(report)
}
