//! A binary to measure, and the servers that every row and every binary shares.

use std::{cell::Cell, fs, path::PathBuf, process::Command, rc::Rc, time::Duration};

use anyhow::{Context, ensure};
use flashstock::internals::local::{Postgres, Process, Proxy, Redis, Scratch};
use sqlx::{AssertSqlSafe, PgPool, postgres::PgPoolOptions};
use tokio::sync::OnceCell;

use crate::{options::Options, starters::Replication};

pub struct Rig {
    pub options: Options,
    pub binary: PathBuf,
    /// The small and the large database of the `stored` row, seeded once for all runs.
    pub seeded: OnceCell<[Database; 2]>,
    /// The database of `aged`, which has sold its orders once for all runs.
    pub aged: OnceCell<Database>,
    servers: Rc<Servers>,
}

struct Servers {
    redis: Redis,
    postgres: Postgres,
    admin: PgPool,
    names: Cell<u32>,
    scratch: Scratch,
}

#[derive(Clone)]
pub struct Database {
    pub url: String,
    pub pool: PgPool,
    pub lifetime: Lifetime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    /// Audited and dropped at the end of its row.
    Row,
    AllRuns,
}

impl Rig {
    pub async fn start(options: Options) -> anyhow::Result<Self> {
        // wrk inherits this, and needs a file for each of 10,000 connections.
        rlimit::increase_nofile_limit(1 << 20)?;

        let scratch = Scratch::new()?;
        let given = options.postgres.iter().map(String::as_str);
        let durable = ["fsync=on", "synchronous_commit=on", "full_page_writes=on"];
        let settings: Vec<_> = given.chain(durable).collect();
        let postgres = Postgres::start(&scratch.path().join("postgres"), &settings).await?;
        let redis = Redis::start(&scratch.path().join("redis"), &[]).await?;
        let admin = connect(&postgres.url()).await?;
        let servers = Servers { redis, postgres, admin, names: Cell::new(0), scratch };
        let beside = std::env::current_exe()?.with_file_name("../flashstock");
        Self::of(options.binary.clone().unwrap_or(beside), options, Rc::new(servers))
    }

    /// The same binary, on servers of its own whose every commit waits for the standby that it gives.
    pub async fn with_standby(&self) -> anyhow::Result<(Self, Postgres)> {
        let rig =
            Self::start(Options { binary: Some(self.binary.clone()), ..self.options.clone() })
                .await?;
        let standby = rig.servers.postgres.standby(&rig.new_path()).await?;
        Ok((rig, standby))
    }

    /// The binary of `--against`, on the same servers.
    pub fn against(&self) -> anyhow::Result<Option<Self>> {
        let of = |binary| Self::of(binary, self.options.clone(), self.servers.clone());
        self.options.against.clone().map(of).transpose()
    }

    fn of(binary: PathBuf, options: Options, servers: Rc<Servers>) -> anyhow::Result<Self> {
        ensure!(binary.is_file(), "there is no binary at {}", binary.display());
        // A bare name would be looked for on PATH.
        Ok(Self {
            options,
            binary: binary.canonicalize()?,
            seeded: OnceCell::new(),
            aged: OnceCell::new(),
            servers,
        })
    }

    pub fn redis_url(&self) -> String {
        self.servers.redis.url()
    }

    fn new_number(&self) -> u32 {
        self.servers.names.replace(self.servers.names.get() + 1)
    }

    /// For a log or a server's folder.
    pub fn new_path(&self) -> PathBuf {
        self.servers.scratch.path().join(self.new_number().to_string())
    }

    pub fn spawn(&self, command: Command) -> anyhow::Result<Process> {
        Process::spawn(command, &self.new_path())
    }

    pub async fn new_database(&self, lifetime: Lifetime) -> anyhow::Result<Database> {
        let kind = if lifetime == Lifetime::Row { "row" } else { "kept" };
        let name = format!("{kind}_{}", self.new_number());
        let url = self.servers.postgres.create_database(&name).await?;
        Ok(Database { pool: connect(&url).await?, url, lifetime })
    }

    /// Spares the next row the last one's autovacuum, dirty pages and unfinished statements.
    pub async fn drop_databases(&self) -> anyhow::Result<()> {
        let list = "SELECT datname::text FROM pg_database WHERE starts_with(datname, 'row_')";
        for name in sqlx::query_scalar::<_, String>(list).fetch_all(&self.servers.admin).await? {
            let statement = format!("DROP DATABASE {name} WITH (FORCE)");
            sqlx::query(AssertSqlSafe(statement)).execute(&self.servers.admin).await?;
        }
        Ok(())
    }

    /// The processor time that this database's backends have used, in seconds.
    pub async fn backend_seconds(&self, database: &Database) -> anyhow::Result<f64> {
        let backends = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'";
        let pids: Vec<i32> = sqlx::query_scalar(backends).fetch_all(&database.pool).await?;
        pids.into_iter().map(processor_seconds).sum()
    }

    pub async fn wal_bytes(&self) -> anyhow::Result<f64> {
        let sql = "SELECT (pg_current_wal_insert_lsn() - '0/0')::float8";
        Ok(sqlx::query_scalar(sql).fetch_one(&self.servers.admin).await?)
    }

    /// The hardware, the versions and whatever was not left at its default.
    pub async fn describe(&self) -> anyhow::Result<String> {
        let cores = std::thread::available_parallelism()?;
        let cpu = field(&fs::read_to_string("/proc/cpuinfo")?, "model name");
        let cpu = cpu.unwrap_or(std::env::consts::ARCH.into());
        let postgres: String =
            sqlx::query_scalar("SHOW server_version").fetch_one(&self.servers.admin).await?;
        let mut redis = redis::Client::open(self.redis_url())?.get_connection()?;
        let redis = field(&redis::cmd("INFO").query::<String>(&mut redis)?, "redis_version")?;
        let Options {
            runs,
            seconds,
            stored_orders,
            lapsing_holds,
            history_orders,
            wide_lines,
            entries,
            import_rows,
            long_seconds,
            ..
        } = self.options;
        let mut text = format!(
            "{cores} cores ({cpu}), shared by the load, the service, Redis {redis} and Postgres \
             {postgres} with fsync on. Medians of {runs} runs of {seconds} s; {stored_orders} \
             orders in `stored`, {lapsing_holds} holds in `lapse`, {history_orders} orders in \
             `long-history`, {wide_lines} lines in `wide-hold`, {entries} entries in `waitlist`, \
             {import_rows} rows in `import`, {long_seconds} s of `sustained`."
        );
        let ours =
            std::env::vars().map(|(name, _)| name).filter(|it| it.starts_with("FLASHSTOCK_"));
        let changed: Vec<_> = ours.chain(self.options.postgres.iter().cloned()).collect();
        if !changed.is_empty() {
            text += &format!(" Also set: {}.", changed.join(", "));
        }
        Ok(text)
    }
}

impl Database {
    /// Runs `script` with `size` in place of `:size`.
    pub async fn fill(&self, script: &str, size: i64) -> anyhow::Result<()> {
        let functions = include_str!("seeds/functions.sql");
        let script =
            AssertSqlSafe([functions, script].concat().replace(":size", &size.to_string()));
        sqlx::raw_sql(script).execute(&self.pool).await.context("cannot seed the database")?;
        for statement in ["VACUUM ANALYZE", "CHECKPOINT"] {
            sqlx::raw_sql(statement).execute(&self.pool).await?;
        }
        Ok(())
    }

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

/// Of all of a process's threads.
pub fn processor_seconds(pid: impl std::fmt::Display) -> anyhow::Result<f64> {
    let mut nanoseconds = 0.0;
    for thread in fs::read_dir(format!("/proc/{pid}/task"))? {
        let counts = fs::read_to_string(thread?.path().join("schedstat"))?;
        nanoseconds += counts.split(' ').next().unwrap_or_default().parse::<f64>()?;
    }
    Ok(nanoseconds / 1e9)
}

pub fn peak_mb(process: &Process) -> anyhow::Result<f64> {
    megabytes(process, "VmHWM")
}

pub fn resident_mb(process: &Process) -> anyhow::Result<f64> {
    megabytes(process, "VmRSS")
}

fn megabytes(process: &Process, name: &str) -> anyhow::Result<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.pid()))?;
    Ok(number(&status, name)? * 1024.0 / 1e6)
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
