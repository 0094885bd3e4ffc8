//! `flashstock migrate`.

use std::process::ExitCode;

pub use super::config_file::ConfigFile as Args;
use crate::store::Database;

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let settings = args.load()?;
    super::init_logs(&settings)?;
    Database::new(&settings)?.migrate().await?;
    println!("the database is up to date");
    Ok(ExitCode::SUCCESS)
}
