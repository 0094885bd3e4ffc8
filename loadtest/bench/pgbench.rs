//! The yardstick: a guarded UPDATE per order, from pgbench, with no HTTP in the way.

use std::{fs, process::Command, time::Duration};

use anyhow::Context;
use flashstock::internals::local::Postgres;

use crate::{
    rig::{Rig, number, output},
    rows::Figures,
};

const CLIENTS: [u32; 3] = [1, 4, 16];

pub async fn guarded_update(rig: &Rig, distance: Duration) -> anyhow::Result<Figures> {
    let database = rig.new_database().await?;
    sqlx::raw_sql(include_str!("guarded_tables.sql")).execute(&database.pool).await?;
    let (_proxy, url) = database.at_distance(distance)?;
    let script = rig.new_path();
    fs::write(&script, include_str!("guarded_update.sql"))?;

    let wal_before = rig.wal_bytes().await?;
    let (mut rates, mut orders) = (Vec::new(), 0.0);
    for clients in CLIENTS {
        let mut pgbench = Command::new(Postgres::program("pgbench")?);
        pgbench.args(["--no-vacuum", "--protocol=prepared", &format!("--client={clients}")]);
        pgbench.arg(format!("--time={}", rig.args.seconds)).arg("--file").arg(&script).arg(&url);
        let text = output(rig.spawn(pgbench)?).await.context("pgbench failed")?;
        rates.push(number(&text, "tps")?);
        orders += number(&text, "number of transactions actually processed")?;
    }
    let wal = rig.wal_bytes().await? - wal_before;
    rig.discard(database).await?;

    let (alone, best) = (rates[0], rates.into_iter().fold(0.0, f64::max));
    Ok(vec![("rate", best), ("alone", alone), ("latency", 1e3 / alone), ("wal", wal / orders)])
}
