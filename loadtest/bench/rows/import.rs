//! Loading a long stock list, alone and beside a sale.

use std::{
    fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::ensure;
use serde_json::json;
use tokio::time::sleep;

use super::{bystanders::sell_during, orders::with_hot_sku};
use crate::{
    deployment::{Deployment, Setup},
    figures::Figures,
    instance::json,
    rig::{Rig, output, peak_mb},
};

const PATIENCE: Duration = Duration::from_secs(100);
const UNITS: i64 = 7;

/// A tenth of the rows go first, into a database of their own.
pub async fn by_command(rig: &Rig) -> anyhow::Result<Figures> {
    let few = create_and_add(rig, rig.options.import_rows / 10).await?;
    let [new, updates, command, service] = create_and_add(rig, rig.options.import_rows).await?;
    let growth = (new + updates) / (few[0] + few[1]);
    Ok(vec![
        ("new", new),
        ("updates", updates),
        ("growth", growth),
        ("command", command),
        ("service", service),
    ])
}

pub async fn beside_a_sale(rig: &Rig) -> anyhow::Result<Figures> {
    let (shop, rows) = (with_hot_sku(rig, Setup::default()).await?, rig.options.import_rows);
    let upload = async {
        let request = shop.first().post("/imports", json!({})).body(list(rows)).timeout(PATIENCE);
        let started = Instant::now();
        let created = json(request).await?["created"].take();
        ensure!(created == rows, "{created} of {rows} SKUs were created");
        Ok(vec![("seconds", started.elapsed().as_secs_f64()), ("peak", shop.first().peak_mb()?)])
    };
    let figures = sell_during(&shop, PATIENCE, upload).await?;
    shop.finish().await?;
    Ok(figures)
}

/// The seconds of each import, and the peak memory of the command and of the service.
async fn create_and_add(rig: &Rig, rows: i64) -> anyhow::Result<[f64; 4]> {
    let (shop, file) = (rig.deploy(Setup::default()).await?, rig.new_path());
    fs::write(&file, list(rows))?;

    let (new, first_peak) = import(&shop, &file, &[]).await?;
    let (updates, peak) = import(&shop, &file, &["--update", "add", "--id", "DN-1"]).await?;

    let stock = shop.count("SELECT sum(stock)::bigint FROM stock").await?;
    ensure!(stock == 2 * UNITS * rows, "{rows} SKUs have {stock} units");
    let service = shop.first().peak_mb()?;
    shop.finish().await?;
    Ok([new, updates, peak.max(first_peak), service])
}

async fn import(shop: &Deployment<'_>, file: &Path, flags: &[&str]) -> anyhow::Result<(f64, f64)> {
    let mut command = Command::new(&shop.rig.binary);
    command.arg("import").arg(file).args(["--url", &shop.first().url]).args(flags);
    let (started, mut process, mut peak) = (Instant::now(), shop.rig.spawn(command)?, 0.0);
    while process.is_running() {
        // It may have ended just now.
        peak = peak_mb(&process).unwrap_or(peak);
        sleep(Duration::from_millis(10)).await;
    }
    let seconds = started.elapsed().as_secs_f64();
    output(process).await.map(|_| (seconds, peak))
}

/// In no order, as a shop's names are.
fn list(rows: i64) -> String {
    let row = |number| format!("SKU-{:08X}-{number},{UNITS}\n", rand::random::<u32>());
    ["sku,stock\n".into()].into_iter().chain((0..rows).map(row)).collect()
}
