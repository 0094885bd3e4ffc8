//! Installs missing servers from conda-forge into the cache folder.

use std::{
    fs::{self, File},
    io,
};

use anyhow::{Context, ensure};
use tokio::process::Command;

use super::programs;

/// Makes sure of Postgres and Redis, or says which command would.
pub async fn install_missing() -> anyhow::Result<()> {
    install("Postgres", "postgresql", || programs::postgres_folder().is_some()).await?;
    install("Redis", "redis-server", || programs::redis_server().is_some()).await
}

async fn install(name: &str, package: &str, present: fn() -> bool) -> anyhow::Result<()> {
    if present() {
        return Ok(());
    }
    let installer = ["micromamba", "mamba", "conda"].into_iter().find_map(programs::on_path);
    let installer = installer.with_context(|| programs::missing(name))?;
    let cache = programs::cache_folder()?;
    let lock = fs::create_dir_all(&cache).and_then(|()| File::create(cache.join("install.lock")));
    let lock = lock.with_context(|| format!("cannot write to {}", cache.display()))?;
    let _lock = tokio::task::spawn_blocking(|| lock.lock().map(|()| lock)).await??;
    // Another process may have installed it while we waited.
    if present() {
        return Ok(());
    }
    let prefix = cache.join(package);
    eprintln!("Installing {name} from conda-forge into {}", prefix.display());
    if prefix.exists() {
        fs::remove_dir_all(&prefix).context("cannot remove an unfinished install")?;
    }
    let status = Command::new(&installer)
        .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"])
        .arg("--prefix")
        .arg(&prefix)
        .arg(package)
        .stdout(io::stderr())
        .kill_on_drop(true)
        .status()
        .await
        .with_context(|| format!("cannot run {}", installer.display()))?;
    ensure!(status.success(), "{} could not install {package} ({status})", installer.display());
    ensure!(present(), "the {name} in {} does not run", prefix.display());
    Ok(())
}
