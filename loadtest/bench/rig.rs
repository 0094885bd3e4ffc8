//! The servers that every row shares.

use std::{cell::Cell, fs, path::PathBuf, process::Command, time::Duration};

use anyhow::{Context, ensure};
use flashstock::internals::local::{Postgres, Process, Proxy, Redis, Scratch};
use sqlx::{AssertSqlSafe, PgPool, postgres::PgPoolOptions};
use tokio::sync::OnceCell;

use crate::Args;

pub struct Rig {
    pub args: Args,
    pub binary: PathBuf,
    pub redis: Redis,
    /// The small and the large database of the `stored` row, seeded once for all runs.
    pub seeded: OnceCell<[Database; 2]>,
    postgres: Postgres,
    admin: PgPool,
    names: Cell<u32>,
    scratch: Scratch,
}

#[derive(Clone)]
pub struct Database {
    name: String,
    pub url: String,
    pub pool: PgPool,
}

impl Rig {
    pub async fn start(args: Args) -> anyhow::Result<Self> {
        let beside = std::env::current_exe()?.with_file_name("../flashstock");
        let binary = args.binary.clone().unwrap_or(beside);
        ensure!(binary.is_file(), "there is no {}; build it, or pass --binary", binary.display());
        // wrk inherits this, and needs a file for each of 10,000 connections.
        rlimit::increase_nofile_limit(1 << 20)?;

        let scratch = Scratch::new()?;
        let given = args.postgres.iter().map(String::as_str);
        let durable = ["fsync=on", "synchronous_commit=on", "full_page_writes=on"];
        let settings: Vec<_> = given.chain(durable).collect();
        let postgres = Postgres::start(&scratch.path().join("postgres"), &settings).await?;
        let redis = Redis::start(&scratch.path().join("redis"), &[]).await?;
        let admin = connect(&postgres.url()).await?;
        let (seeded, names) = (OnceCell::new(), Cell::new(0));
        Ok(Self { args, binary, redis, seeded, postgres, admin, names, scratch })
    }

    fn new_name(&self) -> String {
        format!("bench_{}", self.names.replace(self.names.get() + 1))
    }

    /// For a log or a server's folder.
    pub fn new_path(&self) -> PathBuf {
        self.scratch.path().join(self.new_name())
    }

    pub fn spawn(&self, command: Command) -> anyhow::Result<Process> {
        Process::spawn(command, &self.new_path())
    }

    pub async fn new_database(&self) -> anyhow::Result<Database> {
        let name = self.new_name();
        let url = self.postgres.create_database(&name).await?;
        Ok(Database { name, pool: connect(&url).await?, url })
    }

    /// Spares the next row this one's autovacuum and dirty pages.
    pub async fn discard(&self, database: Database) -> anyhow::Result<()> {
        database.pool.close().await;
        let statement = format!("DROP DATABASE {} WITH (FORCE)", database.name);
        sqlx::query(AssertSqlSafe(statement)).execute(&self.admin).await?;
        Ok(())
    }

    pub async fn wal_bytes(&self) -> anyhow::Result<f64> {
        let sql = "SELECT (pg_current_wal_insert_lsn() - '0/0')::float8";
        Ok(sqlx::query_scalar(sql).fetch_one(&self.admin).await?)
    }

    /// The hardware, the versions and whatever was not left at its default.
    pub async fn describe(&self) -> anyhow::Result<String> {
        let cores = std::thread::available_parallelism()?;
        let cpu = field(&fs::read_to_string("/proc/cpuinfo")?, "model name");
        let cpu = cpu.unwrap_or(std::env::consts::ARCH.into());
        let postgres: String =
            sqlx::query_scalar("SHOW server_version").fetch_one(&self.admin).await?;
        let mut redis = redis::Client::open(self.redis.url())?.get_connection()?;
        let redis = field(&redis::cmd("INFO").query::<String>(&mut redis)?, "redis_version")?;
        let Args { runs, seconds, stored_orders, lapsing_holds, soak_seconds, .. } = self.args;
        let mut text = format!(
            "{cores} cores ({cpu}), shared by the load, the service, Redis {redis} and Postgres \
             {postgres} with fsync on. Medians of {runs} runs of {seconds} s; {stored_orders} \
             orders in `stored`, {lapsing_holds} holds in `lapse`, {soak_seconds} s of `soak`."
        );
        let ours =
            std::env::vars().map(|(name, _)| name).filter(|it| it.starts_with("FLASHSTOCK_"));
        let changed: Vec<_> = ours.chain(self.args.postgres.iter().cloned()).collect();
        if !changed.is_empty() {
            text += &format!(" Also set: {}.", changed.join(", "));
        }
        Ok(text)
    }
}

impl Database {
    /// A URL with this delay each way, and the proxy that must outlive its use.
    pub fn at_distance(&self, each_way: Duration) -> anyhow::Result<(Option<Proxy>, String)> {
        if each_way.is_zero() {
            return Ok((None, self.url.clone()));
        }
        let (proxy, url) = Proxy::before(&self.url)?;
        proxy.set_delay(each_way);
        Ok((Some(proxy), url))
    }
}

async fn connect(url: &str) -> sqlx::Result<PgPool> {
    PgPoolOptions::new().max_connections(1).connect(url).await
}

/// Waits for a program that ends by itself, and gives what it printed.
pub async fn output(mut process: Process) -> anyhow::Result<String> {
    while process.is_running() {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    ensure!(process.wait().await?.success(), "{}", process.output().trim_end());
    Ok(process.output())
}

/// The value of the first line like `name: value` or `name = value`.
pub fn field(text: &str, name: &str) -> anyhow::Result<String> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name));
    let rest = rest.with_context(|| format!("no `{name}` in:\n{text}"))?;
    Ok(rest.trim_start_matches([' ', '\t', ':', '=']).into())
}

/// The number that such a value starts with.
pub fn number(text: &str, name: &str) -> anyhow::Result<f64> {
    Ok(field(text, name)?.split(' ').next().unwrap_or_default().parse()?)
}
