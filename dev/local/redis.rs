//! A private Redis or Valkey.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::Context;
use futures_util::future::try_join_all;
use redis::FromRedisValue;

use super::{
    Process,
    port::{free_port, loopback},
    process::{PATIENCE, until},
    programs,
};

pub struct Redis {
    process: Process,
    launch: Launch,
}

struct Launch {
    folder: PathBuf,
    port: u16,
    args: Vec<String>,
    /// The line in its log that says it has started.
    ready: &'static str,
}

impl Redis {
    /// Starts one that keeps nothing on disk. `args` come last, so they win.
    pub async fn start(folder: &Path, args: &[&str]) -> anyhow::Result<Self> {
        Self::start_on(free_port()?, folder, args).await
    }

    /// Each has a folder of its own in `folder`, and is quick to take on a replica.
    pub async fn start_many(
        count: usize,
        folder: &Path,
        args: &[&str],
    ) -> anyhow::Result<Vec<Self>> {
        let args = &[&["--repl-diskless-sync", "no"], args].concat();
        let start = |number| async move {
            Self::start(&folder.join(format!("redis-{number}")), args).await
        };
        try_join_all((0..count).map(start)).await
    }

    pub async fn start_on(port: u16, folder: &Path, args: &[&str]) -> anyhow::Result<Self> {
        let port_text = port.to_string();
        let usual = ["--bind", "127.0.0.1", "--port", &port_text, "--save", ""];
        Self::launch(port, folder, &[&usual, args].concat(), "Ready to accept connections").await
    }

    /// Runs it with `args` alone, which must make it listen on `port`, until it logs `ready`.
    pub async fn launch(
        port: u16,
        folder: &Path,
        args: &[&str],
        ready: &'static str,
    ) -> anyhow::Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let args = args.iter().map(ToString::to_string).collect();
        let launch = Launch { folder: folder.to_owned(), port, args, ready };
        Ok(Self { process: launch.run().await?, launch })
    }

    pub fn port(&self) -> u16 {
        self.launch.port
    }

    pub fn addr(&self) -> SocketAddr {
        loopback(self.port())
    }

    pub fn url(&self) -> String {
        format!("redis://{}", self.addr())
    }

    pub fn pid(&self) -> u32 {
        self.process.pid()
    }

    pub fn kill(&mut self) {
        self.process.kill();
    }

    pub fn freeze(&self) {
        self.process.freeze();
    }

    pub fn thaw(&self) {
        self.process.thaw();
    }

    /// Kills it if it runs, and starts it again on the same port.
    pub async fn restart(&mut self) -> anyhow::Result<()> {
        self.kill();
        self.process = self.launch.run().await?;
        Ok(())
    }

    /// Empties it of keys and of scripts.
    pub async fn flush(&self) -> anyhow::Result<()> {
        self.query::<()>(&["FLUSHALL"]).await?;
        self.query(&["SCRIPT", "FLUSH"]).await
    }

    /// One command, on a connection of its own.
    pub async fn query<T: FromRedisValue>(&self, command: &[&str]) -> anyhow::Result<T> {
        let config = redis::AsyncConnectionConfig::new()
            .set_connection_timeout(Some(PATIENCE))
            .set_response_timeout(Some(PATIENCE));
        let client = redis::Client::open(self.url())?;
        let mut connection = client.get_multiplexed_async_connection_with_config(&config).await?;
        Ok(redis::Cmd::new().arg(command).query_async(&mut connection).await?)
    }

    /// Waits until this replica has its primary's data.
    pub async fn wait_until_in_sync(&self) -> anyhow::Result<()> {
        until("a replica is in sync", || async {
            let info: String = self.query(&["INFO", "replication"]).await?;
            Ok(info.contains("master_link_status:up"))
        })
        .await
    }
}

impl Launch {
    async fn run(&self) -> anyhow::Result<Process> {
        let program = programs::redis_server().with_context(|| programs::missing("Redis"))?;
        let mut command = Command::new(program);
        // Redis refuses to start under a locale that is named but not installed.
        command.args(&self.args).current_dir(&self.folder).env("LC_ALL", "C").stdin(Stdio::null());
        let mut process = Process::spawn(command, &self.folder.join("redis.log"))?;
        process.wait_for_output(self.ready).await?;
        Ok(process)
    }
}
