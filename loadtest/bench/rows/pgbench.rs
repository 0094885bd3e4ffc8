//! The yardsticks from pgbench, with no HTTP in the way.

use std::{fs, process::Command, time::Duration};

use anyhow::{Context, ensure};
use flashstock::internals::local::Postgres;

use crate::{
    figures::Figures,
    rig::{Database, Lifetime, Rig, number, output},
};

const CLIENTS: [u32; 3] = [1, 4, 16];
const BULK_ORDERS: f64 = 1000.0;

pub async fn guarded_update(rig: &Rig, distance: Duration) -> anyhow::Result<Figures> {
    let database = tables(rig).await?;
    let (_proxy, url) = database.at_distance(distance)?;
    let (script, seconds) =
        (include_str!("../guarded_update.sql"), rig.options.seconds.div_ceil(2));

    let wal_before = rig.wal_bytes().await?;
    let mut rates = Vec::new();
    for clients in CLIENTS {
        rates.push(commits_per_second(rig, &url, script, clients, seconds).await?);
    }
    let wal = (rig.wal_bytes().await? - wal_before) / purchases(&database).await?;

    let (alone, best) = (rates[0], rates.into_iter().fold(0.0, f64::max));
    Ok(vec![("rate", best), ("alone", alone), ("latency", 1e3 / alone), ("wal", wal)])
}

pub async fn bulk_insert(rig: &Rig) -> anyhow::Result<Figures> {
    let database = tables(rig).await?;
    let (script, seconds) = (include_str!("../bulk_insert.sql"), rig.options.seconds);

    let wal_before = rig.wal_bytes().await?;
    let rate = BULK_ORDERS * commits_per_second(rig, &database.url, script, 1, seconds).await?;
    let (wal, stored) = (rig.wal_bytes().await? - wal_before, purchases(&database).await?);

    ensure!(stored >= 0.9 * rate * seconds as f64, "only {stored} orders at {rate} a second");
    Ok(vec![("rate", rate), ("wal", wal / stored)])
}

async fn tables(rig: &Rig) -> anyhow::Result<Database> {
    let database = rig.new_database(Lifetime::Row).await?;
    sqlx::raw_sql(include_str!("../guarded_tables.sql")).execute(&database.pool).await?;
    Ok(database)
}

async fn purchases(database: &Database) -> sqlx::Result<f64> {
    sqlx::query_scalar("SELECT count(*)::float8 FROM purchases").fetch_one(&database.pool).await
}

async fn commits_per_second(
    rig: &Rig,
    url: &str,
    script: &str,
    clients: u32,
    seconds: u64,
) -> anyhow::Result<f64> {
    let file = rig.new_path();
    fs::write(&file, script)?;
    let mut pgbench = Command::new(Postgres::program("pgbench")?);
    pgbench.args(["--no-vacuum", "--protocol=prepared", &format!("--client={clients}")]);
    pgbench.arg(format!("--time={seconds}")).arg("--file").arg(file).arg(url);
    number(&output(rig.spawn(pgbench)?).await.context("pgbench failed")?, "tps")
}
