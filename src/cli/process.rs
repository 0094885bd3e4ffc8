//! What a long-running subcommand sets up for its process.

use std::io::{IsTerminal, stderr};

use anyhow::Context;
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::EnvFilter;

use crate::settings::{LogFormat, Settings};

/// These crates log every retry and every slow call. An outage is logged once, by our own code.
const QUIET: &str = "redis=off,sqlx=off,zookeeper_client=off";

pub fn init_logs(settings: &Settings) -> anyhow::Result<()> {
    let filter = EnvFilter::builder().parse(format!("{QUIET},{}", settings.log));
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter.context("`log` is not a tracing filter")?)
        .with_writer(stderr)
        .with_ansi(stderr().is_terminal());
    match settings.log_format {
        LogFormat::Text => logs.init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    Ok(())
}

/// Ends on SIGINT or SIGTERM, either of which is caught from this call on.
pub fn stop_signal() -> anyhow::Result<impl Future<Output = ()> + use<>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
