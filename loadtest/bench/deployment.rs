//! Instances on one database, and the check that what they acknowledged is stored.

use std::{cell::Cell, process::Command, time::Duration};

use anyhow::{Context, ensure};
use flashstock::internals::local::Proxy;
use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use serde_json::{Value, json};

use crate::{
    instance::{Instance, json},
    rig::{Database, Lifetime, Rig, output},
    wrk::{CONNECTIONS, Load, Report},
};

/// More than any run sells.
pub const PLENTY: i64 = 1_000_000_000;

pub struct Setup {
    pub instances: usize,
    /// Added each way between the instances and Postgres.
    pub distance: Duration,
    pub env: Vec<(&'static str, String)>,
    /// By default, a new one.
    pub database: Option<Database>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { instances: 1, distance: Duration::ZERO, env: Vec::new(), database: None }
    }
}

pub struct Deployment<'a> {
    pub rig: &'a Rig,
    pub instances: Vec<Instance>,
    pub database: Database,
    stored_before: i64,
    acknowledged: Cell<i64>,
    /// Requests whose answers nobody read, each of which may have made an order.
    unanswered: Cell<i64>,
    _proxy: Option<Proxy>,
}

impl Rig {
    pub async fn deploy(&self, setup: Setup) -> anyhow::Result<Deployment<'_>> {
        let database = match setup.database {
            Some(database) => database,
            None => self.new_database(Lifetime::Row).await?,
        };
        let (_proxy, url) = database.at_distance(setup.distance)?;
        // These names outrank the bare ones, so nothing inherited can point at other servers.
        let mut env = vec![
            ("FLASHSTOCK_DATABASE_URL", url),
            ("FLASHSTOCK_REDIS_URL", self.redis_url()),
            ("FLASHSTOCK_LOCK_URLS", String::new()),
        ];
        env.extend(setup.env);
        let starts = (0..setup.instances).map(|_| Instance::start(self, &env));
        Ok(Deployment {
            rig: self,
            instances: try_join_all(starts).await?,
            stored_before: stored_orders(&database).await?,
            database,
            acknowledged: Cell::new(0),
            unanswered: Cell::new(0),
            _proxy,
        })
    }

    /// A database in this binary's schema, filled by `script`.
    pub async fn seed(
        &self,
        lifetime: Lifetime,
        script: &str,
        size: i64,
    ) -> anyhow::Result<Database> {
        let database = self.new_database(lifetime).await?;
        self.run("migrate", &database).await?;
        let scripts = [script, include_str!("seeds/sums.sql")];
        database.fill(&scripts.concat(), size).await?;
        Ok(database)
    }

    /// Runs a subcommand that talks to Postgres, with its flags.
    pub async fn run(&self, subcommand: &str, database: &Database) -> anyhow::Result<()> {
        let mut command = Command::new(&self.binary);
        command.args(subcommand.split(' ')).env("FLASHSTOCK_DATABASE_URL", &database.url);
        output(self.spawn(command)?).await.with_context(|| format!("{subcommand} failed"))?;
        Ok(())
    }
}

impl Deployment<'_> {
    pub fn first(&self) -> &Instance {
        &self.instances[0]
    }

    pub async fn post(&self, path: &str, body: Value) -> anyhow::Result<Value> {
        json(self.first().post(path, body)).await
    }

    pub async fn supply(&self, sku: &str, stock: i64) -> anyhow::Result<()> {
        self.post("/skus", json!({"sku": sku, "stock": stock})).await.map(drop)
    }

    pub async fn post_all(
        &self,
        path: &str,
        bodies: impl Iterator<Item = Value>,
    ) -> anyhow::Result<Vec<Value>> {
        let posts = stream::iter(bodies).map(|body| self.post(path, body));
        posts.buffer_unordered(CONNECTIONS as usize).try_collect().await
    }

    /// Places holds that outlast the run.
    pub async fn hold(&self, sku: &str, count: usize) -> anyhow::Result<Vec<Value>> {
        self.place(json!({"sku": sku, "hold_seconds": 86_400}), count).await
    }

    pub async fn place(&self, order: Value, count: usize) -> anyhow::Result<Vec<Value>> {
        let orders = self.post_all("/orders", std::iter::repeat_n(order, count)).await?;
        self.expect_orders(count.try_into()?, 0);
        Ok(orders)
    }

    /// Shares a load of orders among the instances, and gives each one's report.
    pub async fn buy_on_each(&self, load: Load) -> anyhow::Result<Vec<Report>> {
        let connections = load.connections / i64::try_from(self.instances.len())?;
        let share = Load { connections, ..load };
        let runs = self.instances.iter().map(|instance| share.run(self.rig, instance));
        let reports = try_join_all(runs).await?;
        reports.iter().for_each(|report| self.expect_orders(report.succeeded, report.unanswered));
        Ok(reports)
    }

    /// For rows in which every order should succeed.
    pub async fn buy(&self, load: Load) -> anyhow::Result<Report> {
        Report::merge(&self.buy_on_each(load).await?).served()
    }

    /// The one number that `sql` selects.
    pub async fn count(&self, sql: &'static str) -> sqlx::Result<i64> {
        sqlx::query_scalar(sql).fetch_one(&self.database.pool).await
    }

    pub fn expect_orders(&self, acknowledged: i64, unanswered: i64) {
        self.acknowledged.update(|count| count + acknowledged);
        self.unanswered.update(|count| count + unanswered);
    }

    pub async fn finish(self) -> anyhow::Result<()> {
        try_join_all(self.instances.into_iter().map(Instance::drain)).await?;
        let stored = stored_orders(&self.database).await? - self.stored_before;
        check_stored(stored, self.acknowledged.get(), self.unanswered.get())?;
        if self.database.lifetime == Lifetime::Row {
            self.rig.run("audit", &self.database).await?;
        }
        Ok(())
    }
}

async fn stored_orders(database: &Database) -> sqlx::Result<i64> {
    sqlx::query_scalar("SELECT count(*) FROM orders").fetch_one(&database.pool).await
}

pub fn check_stored(stored: i64, acknowledged: i64, unanswered: i64) -> anyhow::Result<()> {
    ensure!(
        (acknowledged..=acknowledged + unanswered).contains(&stored),
        "{acknowledged} orders were acknowledged and {unanswered} in flight, but {stored} are stored"
    );
    Ok(())
}
