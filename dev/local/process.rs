//! A child process that can be faulted, and that never outlives its parent.

use std::{
    fs::{self, File},
    net::{SocketAddr, TcpStream},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus},
    time::{Duration, Instant},
};

use anyhow::{Context, bail};
use nix::{
    sys::signal::{Signal, kill, killpg},
    unistd::Pid,
};

use super::exit_hook::ExitHook;

/// Generous, since a loaded machine is slow but not broken.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const POLL: Duration = Duration::from_millis(10);

/// A child process and its log. Killed when dropped.
pub struct Process {
    name: String,
    child: Child,
    /// Once set, the pid may be someone else's and is never signalled again.
    status: Option<ExitStatus>,
    log: PathBuf,
    log_start: usize,
    exit_hook: ExitHook,
}

impl Process {
    /// Starts `command`, appending all that it prints to `log`.
    pub fn spawn(command: Command, log: &Path) -> anyhow::Result<Self> {
        Self::spawn_ended_by(Signal::SIGKILL, command, log)
    }

    /// `last_signal` is what the child gets if this process dies first.
    pub(super) fn spawn_ended_by(
        last_signal: Signal,
        mut command: Command,
        log: &Path,
    ) -> anyhow::Result<Self> {
        let name = command.get_program().display().to_string();
        let file = File::options().create(true).append(true).open(log);
        let file = file.with_context(|| format!("cannot write {}", log.display()))?;
        let log_start = file.metadata()?.len().try_into()?;
        // The child starts in the hook's process group, so it is never unwatched.
        let signal = last_signal.as_str().trim_start_matches("SIG");
        let exit_hook = ExitHook::set(r#"kill -s CONT 0; kill -s "$1" 0"#, signal)?;
        command.process_group(exit_hook.group()).stdout(file.try_clone()?).stderr(file);
        let child = command.spawn().with_context(|| format!("cannot start {name}"))?;
        Ok(Self { name, child, status: None, log: log.to_owned(), log_start, exit_hook })
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// What it has printed so far.
    pub fn output(&self) -> String {
        let log = fs::read(&self.log).unwrap_or_default();
        String::from_utf8_lossy(log.get(self.log_start..).unwrap_or_default()).into_owned()
    }

    pub async fn wait_for_output(&mut self, text: &str) -> anyhow::Result<()> {
        self.wait_until(&format!("print {text:?}"), |this| this.output().contains(text)).await
    }

    pub async fn wait_for_port(&mut self, addr: SocketAddr) -> anyhow::Result<()> {
        self.wait_until(&format!("listen on {addr}"), |_| TcpStream::connect(addr).is_ok()).await
    }

    pub async fn wait(&mut self) -> anyhow::Result<ExitStatus> {
        self.wait_until("exit", |this| this.status.is_some()).await?;
        self.status.context("no exit status")
    }

    async fn wait_until(&mut self, goal: &str, met: impl Fn(&Self) -> bool) -> anyhow::Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let running = self.is_running();
            if met(self) {
                return Ok(());
            }
            if !running || Instant::now() > deadline {
                let why = self.status.map_or(format!("waited {PATIENCE:?}"), |s| s.to_string());
                bail!("{} did not {goal} ({why}):\n{}", self.name, self.output().trim_end());
            }
            tokio::time::sleep(POLL).await;
        }
    }

    pub fn is_running(&mut self) -> bool {
        self.status = self.child.try_wait().ok().flatten();
        self.status.is_none()
    }

    pub fn signal(&self, signal: Signal) {
        if self.status.is_none() {
            let _ = kill(Pid::from_raw(self.pid().cast_signed()), signal);
        }
    }

    pub fn freeze(&self) {
        self.signal(Signal::SIGSTOP);
    }

    pub fn thaw(&self) {
        self.signal(Signal::SIGCONT);
    }

    /// SIGTERM, and the wait for its exit.
    pub async fn terminate(&mut self) -> anyhow::Result<ExitStatus> {
        self.signal(Signal::SIGTERM);
        self.wait().await
    }

    /// `kill -9`, for whatever it started in its process group too.
    pub fn kill(&mut self) {
        let _ = killpg(Pid::from_raw(self.exit_hook.group()), Signal::SIGKILL);
        let _ = self.child.kill();
        self.status = self.child.wait().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Polls until `met` says yes.
pub async fn until<F>(goal: &str, met: impl Fn() -> F) -> anyhow::Result<()>
where
    F: Future<Output = anyhow::Result<bool>>,
{
    let deadline = Instant::now() + PATIENCE;
    while !met().await? {
        anyhow::ensure!(Instant::now() < deadline, "waited {PATIENCE:?} until {goal}");
        tokio::time::sleep(POLL * 3).await;
    }
    Ok(())
}

/// Runs a short command to its end. A failure carries what it printed.
pub async fn run(command: Command) -> anyhow::Result<()> {
    let name = command.get_program().display().to_string();
    let log = tempfile::NamedTempFile::new()?;
    let mut process = Process::spawn(command, log.path())?;
    let status = process.wait().await?;
    anyhow::ensure!(status.success(), "{name} failed ({status}):\n{}", process.output().trim_end());
    Ok(())
}
