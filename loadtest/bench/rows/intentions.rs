//! Commands that reach more than one SKU in a commit: shared capacity, and amendments.

use std::fs;

use anyhow::{Context, ensure};
use serde_json::json;

use super::orders::{measure, with_hot_sku};
use crate::{
    deployment::{PLENTY, Setup},
    figures::Figures,
    rig::Rig,
    wrk::Load,
};

/// More than an instance remembers, so most amendments must first look their hold up.
const HOLDS: usize = 50_000;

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
    let shop = with_hot_sku(rig, Setup::default()).await?;
    shop.supply("other", PLENTY).await?;
    let holds = shop.hold("hot", HOLDS).await?;
    let ids: Option<Vec<_>> = holds.iter().map(|hold| hold["id"].as_str()).collect();
    let file = rig.new_path();
    fs::write(&file, ids.context("a hold has no id")?.join("\n"))?;
    let load = Load { body: json!({}), mode: Some("amends"), file: Some(file), ..Load::get("/") };

    let report = load.run(rig, shop.first()).await?.served()?;

    let (answered, stored) =
        (report.succeeded, shop.first().metric("events_total", "amended").await?);
    // wrk makes one request to try the script, and does not send it.
    ensure!(
        stored + 1.0 >= answered as f64,
        "{answered} amendments were answered, {stored} stored"
    );
    shop.finish().await?;
    Ok(vec![("rate", report.rate()), ("p99", report.p99_ms)])
}
