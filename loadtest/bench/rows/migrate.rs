//! An upgrade: this binary migrates a large database of the older one, which keeps selling on it.

use std::time::{Duration, Instant};

use anyhow::Context;
use serde_json::json;

use super::bystanders::sell_during;
use crate::{
    deployment::{PLENTY, Setup},
    figures::Figures,
    rig::{Lifetime, Rig},
};

const PATIENCE: Duration = Duration::from_secs(900);

pub async fn beside_the_older(rig: &Rig) -> anyhow::Result<Figures> {
    let older = rig.against()?.context("there is no older binary")?;
    let script = include_str!("../seeds/stored.sql");
    let database = Some(older.seed(Lifetime::Row, script, rig.options.stored_orders).await?);
    let mut shop = older.deploy(Setup { database, ..Setup::default() }).await?;
    // A limit makes each of its orders use the most tables.
    shop.post("/sales", json!({"sale": "drop", "per_buyer_limit": 1})).await?;
    shop.post("/skus", json!({"sku": "hot", "stock": PLENTY, "sale": "drop"})).await?;
    let migrations = || shop.count("SELECT count(*) FROM _sqlx_migrations");
    let migrate = async {
        let (before, started) = (migrations().await?, Instant::now());
        rig.run("migrate", &shop.database).await?;
        let seconds = started.elapsed().as_secs_f64();
        // The older instance must sell on the finished schema too.
        tokio::time::sleep(Duration::from_secs(1)).await;
        Ok(vec![("seconds", seconds), ("applied", (migrations().await? - before) as f64)])
    };

    let figures = sell_during(&shop, PATIENCE, migrate).await?;

    // Only the newer binary's audit knows the new tables.
    shop.rig = rig;
    shop.finish().await?;
    Ok(figures)
}
