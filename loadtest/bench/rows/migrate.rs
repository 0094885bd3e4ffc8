//! An upgrade: this binary migrates a large database of the older one.

use std::time::Instant;

use anyhow::Context;

use crate::{
    figures::Figures,
    rig::{Lifetime, Rig},
};

pub async fn from_the_older(rig: &Rig) -> anyhow::Result<Figures> {
    let older = rig.against()?.context("there is no older binary")?;
    let script = include_str!("../seeds/stored.sql");
    let database = older.seed(Lifetime::Row, script, rig.options.stored_orders).await?;
    let migrations = || {
        sqlx::query_scalar::<_, i64>("SELECT count(*) FROM _sqlx_migrations")
            .fetch_one(&database.pool)
    };
    let before = migrations().await?;

    let started = Instant::now();
    rig.run("migrate", &database).await?;
    let seconds = started.elapsed().as_secs_f64();

    rig.run("audit", &database).await?;
    Ok(vec![("seconds", seconds), ("applied", (migrations().await? - before) as f64)])
}
