//! Commands that reach more than one SKU in a commit: shared capacity, and changes to many orders.

use std::{
    fs,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::{
    bystanders::sell_during,
    lapse,
    orders::{measure, with_hot_sku},
};
use crate::{
    deployment::{PLENTY, Setup},
    figures::Figures,
    rig::Rig,
    wrk::Load,
};

/// More than an instance remembers, so most changes must first look their order up.
const ORDERS: usize = 50_000;

pub async fn one_floor(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    shop.post("/sales", json!({"sale": "gig"})).await?;
    for (sku, stock, size) in [("t1", Some(PLENTY), 1), ("t2", None, 1), ("t3", None, 4)] {
        let uses = json!([{"sku": "hot", "quantity": size}]);
        let ticket =
            json!({"sku": sku, "stock": stock, "uses": uses, "counts_as": size, "sale": "gig"});
        shop.post("/skus", ticket).await?;
    }
    measure(shop, Load::buy("t$upto3")).await
}

pub async fn amendments(rig: &Rig) -> anyhow::Result<Figures> {
    changes(rig, json!({"sku": "hot", "hold_seconds": 86_400}), "amends", "amended").await
}

pub async fn exchanges(rig: &Rig) -> anyhow::Result<Figures> {
    changes(rig, json!({"sku": "hot"}), "exchanges", "exchanged").await
}

/// Places `order` many times, and has the load's `mode` change each in turn, which makes an `event`.
async fn changes(
    rig: &Rig,
    order: Value,
    mode: &'static str,
    event: &str,
) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    shop.supply("other", PLENTY).await?;
    let orders = shop.place(order, ORDERS).await?;
    let ids: Option<Vec<_>> = orders.iter().map(|order| order["id"].as_str()).collect();
    let file = rig.new_path();
    fs::write(&file, ids.context("an order has no id")?.join("\n"))?;
    let load = Load { body: json!({}), mode: Some(mode), file: Some(file), ..Load::get("/") };

    let report = load.run(rig, shop.first()).await?;

    // wrk makes one request to try the script, and does not send it. So one order is a turn behind.
    ensure!(report.refused + report.broken <= 1, "{} were refused", report.refused);
    let answered = report.succeeded;
    let stored = shop.first().metric("events_total", event).await?;
    ensure!(stored + 1.0 >= answered as f64, "{answered} were answered, and {stored} stored");
    shop.finish().await?;
    Ok(vec![("rate", report.rate()), ("p99", report.p99_ms)])
}

/// A sale with many open holds is cancelled, while another SKU sells.
pub async fn cancelled_sale(rig: &Rig) -> anyhow::Result<Figures> {
    let shop = with_hot_sku(rig, Setup::default()).await?;
    shop.post("/sales", json!({"sale": "gig", "per_buyer_limit": 4})).await?;
    shop.post("/skus", json!({"sku": "seat", "stock": rig.options.lapsing_holds, "sale": "gig"}))
        .await?;
    lapse::hold_all(&shop, "seat").await?;
    let cancelling = async {
        let started = Instant::now();
        shop.post("/sales/gig/cancel", json!({})).await?;
        lapse::until_swept(&shop, "seat").await?;
        Ok(vec![("seconds", started.elapsed().as_secs_f64())])
    };

    let figures = sell_during(&shop, Duration::from_secs(100), cancelling).await?;

    shop.finish().await?;
    Ok(figures)
}
