//! A private Postgres, as durable as any other: fsync and synchronous commit stay on.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
    time::Instant,
};

use anyhow::Context;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::{
    Process, Scratch, account,
    port::{free_port, loopback},
    process::{self, PATIENCE, POLL},
    programs,
};

pub struct Postgres {
    process: Process,
    folder: PathBuf,
    port: u16,
    pub settings: Vec<String>,
}

impl Postgres {
    /// Starts on the data in `folder`, or on new data. `settings` are like `max_connections=300`.
    pub async fn start(folder: &Path, settings: &[&str]) -> anyhow::Result<Self> {
        if !folder.join("PG_VERSION").exists() {
            let args = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync"];
            Self::make_data_folder(folder, "initdb", &args).await?;
        }
        let folder = folder.canonicalize()?;
        let port = free_port()?;
        let settings: Vec<_> = settings.iter().map(ToString::to_string).collect();
        Ok(Self { process: launch(&folder, port, &settings).await?, folder, port, settings })
    }

    /// Has `program` write a data folder where Postgres's user can reach, and moves it into place
    /// whole, so that an interrupted first start leaves nothing half made.
    pub async fn make_data_folder(
        folder: &Path,
        program: &str,
        args: &[&str],
    ) -> anyhow::Result<()> {
        let scratch = Scratch::new()?;
        let made = scratch.path().join("data");
        account::give_to_postgres_user(scratch.path())?;
        let mut maker = account::command(Self::program(program)?)?;
        maker.args(args).arg("--pgdata").arg(&made);
        process::run(maker).await?;

        let failed = || format!("cannot make {} a Postgres data folder", folder.display());
        let parent = std::path::absolute(folder)?.parent().with_context(failed)?.to_owned();
        fs::create_dir_all(&parent).with_context(failed)?;
        let beside = tempfile::tempdir_in(parent).with_context(failed)?;
        // Unlike a rename, `mv` crosses file systems.
        let mut mover = Command::new("/bin/mv");
        mover.arg(made).arg(beside.path());
        process::run(mover).await?;
        fs::rename(beside.path().join("data"), folder).with_context(failed)
    }

    /// One of the programs that came with the server, such as `pgbench`.
    pub fn program(name: &str) -> anyhow::Result<PathBuf> {
        static FOLDER: OnceLock<PathBuf> = OnceLock::new();
        let found = FOLDER.get().cloned().or_else(programs::postgres_folder);
        let found = found.with_context(|| programs::missing("Postgres"))?;
        Ok(FOLDER.get_or_init(|| found).join(name))
    }

    pub fn addr(&self) -> SocketAddr {
        loopback(self.port)
    }

    pub fn url(&self) -> String {
        self.url_of("postgres")
    }

    fn url_of(&self, database: &str) -> String {
        format!("postgres://postgres@{}/{database}", self.addr())
    }

    pub fn pid(&self) -> u32 {
        self.process.pid()
    }

    /// Returns the new database's URL.
    pub async fn create_database(&self, name: &str) -> anyhow::Result<String> {
        let statement = format!("CREATE DATABASE \"{}\"", name.replace('"', "\"\""));
        let mut connection = PgConnection::connect(&self.url()).await?;
        sqlx::query(AssertSqlSafe(statement)).execute(&mut connection).await?;
        connection.close().await?;
        Ok(self.url_of(name))
    }

    /// `kill -9` of the server and all its backends at once.
    pub fn kill(&mut self) {
        if self.process.is_running() {
            self.freeze();
            self.signal_backends(Signal::SIGKILL);
        }
        self.process.kill();
    }

    pub fn freeze(&self) {
        self.process.freeze();
        self.signal_backends(Signal::SIGSTOP);
    }

    pub fn thaw(&self) {
        self.signal_backends(Signal::SIGCONT);
        self.process.thaw();
    }

    /// Each backend leads a session of its own, so no group signal reaches them.
    fn signal_backends(&self, signal: Signal) {
        let pid = self.pid();
        let children = fs::read(format!("/proc/{pid}/task/{pid}/children")).or_else(|_| {
            Command::new("pgrep").args(["-P", &pid.to_string()]).output().map(|out| out.stdout)
        });
        let children = children.unwrap_or_default();
        for child in String::from_utf8_lossy(&children).split_whitespace().flat_map(str::parse) {
            let _ = kill(Pid::from_raw(child), signal);
        }
    }

    /// Kills it if it runs, and starts it again on the same port and data.
    pub async fn restart(&mut self) -> anyhow::Result<()> {
        self.kill();
        self.process = launch(&self.folder, self.port, &self.settings).await?;
        Ok(())
    }

    /// A clean shutdown, which spares the next start its recovery.
    pub async fn stop(mut self) {
        self.process.signal(Signal::SIGINT);
        let _ = self.process.wait().await;
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        if !self.process.is_running() {
            return;
        }
        // Unlike SIGKILL, an immediate shutdown gives back the shared memory.
        self.thaw();
        self.process.signal(Signal::SIGQUIT);
        let deadline = Instant::now() + PATIENCE;
        while self.process.is_running() && Instant::now() < deadline {
            std::thread::sleep(POLL);
        }
    }
}

async fn launch(folder: &Path, port: u16, settings: &[String]) -> anyhow::Result<Process> {
    let deadline = Instant::now() + PATIENCE / 4;
    loop {
        let mut command = account::command(Postgres::program("postgres")?)?;
        account::pass_data_folder(&mut command, folder)?;
        command.args(["-h", "127.0.0.1", "-p", &port.to_string(), "-k", ""]);
        // Kept in the data folder, so that a killed server leaves nothing in /dev/shm.
        command.args(["-c", "dynamic_shared_memory_type=mmap"]);
        command.args(settings.iter().flat_map(|setting| ["-c", setting]));
        let log = folder.join("postgres.log");
        let mut process = Process::spawn_ended_by(Signal::SIGQUIT, command, &log)?;
        let Err(error) = process.wait_for_output("database system is ready to accept").await else {
            return Ok(process);
        };
        // The last server on this folder, or one of its backends, may still be on its way out.
        let output = process.output();
        let busy = output.contains("already exists") || output.contains("is still in use");
        if !busy || Instant::now() > deadline {
            return Err(error);
        }
        tokio::time::sleep(POLL * 10).await;
    }
}
