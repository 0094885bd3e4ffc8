//! The command line: a file per subcommand.

mod audit;
mod config_file;
mod dev;
mod draw;
mod import;
mod import_report;
mod lab;
mod migrate;
mod printer;
mod process;
mod prune;
pub(crate) mod serve;

use std::process::ExitCode;

use clap::Parser;

use self::process::{init_logs, stop_signal};

/// A flash-sale inventory service: never oversold, undersold, lost or doubled.
#[derive(Parser)]
#[command(name = "flashstock", version, after_help = "To try it: flashstock dev")]
enum Cli {
    /// Try the service on a private Postgres and Redis, with a SKU to buy and no keys needed
    Dev(dev::Args),
    /// Run the service on your own Postgres and Redis, migrating the database first
    Serve(serve::Args),
    /// Bring the database at DATABASE_URL up to this version's schema
    Migrate(migrate::Args),
    /// Recompute the books at DATABASE_URL from the orders; exit 1 on any discrepancy, 2 on an error
    Audit(audit::Args),
    /// Delete old, finished orders and entries at DATABASE_URL, with their events and keys
    Prune(prune::Args),
    /// Load a stock list through a running service
    Import(import::Args),
    /// Check a waitlist's draw
    #[command(subcommand)]
    Draw(draw::Command),
    /// Watch each textbook lock and cache scheme break, on throwaway servers
    Lab(lab::Args),
}

/// Runs the `flashstock` command on this process's arguments.
#[tokio::main]
pub async fn run() -> ExitCode {
    // The usual soft limit, 1,024, is fewer files than a drop has connections.
    _ = rlimit::increase_nofile_limit(1 << 20);
    let command = Cli::parse();
    // A check's 1 means that something is wrong, which a script must tell from an outage.
    let failure = if matches!(command, Cli::Audit(_) | Cli::Draw(_)) { 2 } else { 1 };
    let ended = match command {
        Cli::Dev(args) => dev::run(args).await,
        Cli::Serve(args) => serve::run(args).await,
        Cli::Migrate(args) => migrate::run(args).await,
        Cli::Audit(args) => audit::run(args).await,
        Cli::Prune(args) => prune::run(args).await,
        Cli::Import(args) => import::run(args).await,
        Cli::Draw(command) => draw::run(command).await,
        Cli::Lab(args) => lab::run(args).await,
    };
    ended.unwrap_or_else(|error| {
        eprintln!("flashstock: {error:#}");
        ExitCode::from(failure)
    })
}
