//! The `--config` flag, which several subcommands share.

use std::path::PathBuf;

use crate::settings::Settings;

#[derive(clap::Args)]
pub struct ConfigFile {
    /// A TOML file of settings, laid over the defaults
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigFile {
    pub fn load(&self) -> anyhow::Result<Settings> {
        Settings::load(self.config.as_deref())
    }
}
