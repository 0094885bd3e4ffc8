//! Finds the servers' programs. PATH comes first, so it chooses between installed versions.

use std::{
    cmp::Reverse,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Context;
use nix::unistd::geteuid;

use super::account;

/// The oldest that the schema is tested on.
const OLDEST_POSTGRES: u32 = 15;
/// Valkey's versions start at 7 too.
const OLDEST_REDIS: u32 = 7;

/// Where packages keep Postgres off the PATH: a parent folder, and how its children's names start.
const VERSIONED: [(&str, &str); 4] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
];

/// Holds a conda environment per installed package. scripts/with uses the same folder.
pub fn cache_folder() -> anyhow::Result<PathBuf> {
    let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let usual = || {
        // Postgres will run as `nobody`, who cannot enter root's home.
        let system = geteuid().is_root().then(|| PathBuf::from("/var/cache"));
        let base = system.or(set("XDG_CACHE_HOME")).or(set("HOME").map(|home| home.join(".cache")));
        base.map(|base| base.join("flashstock"))
    };
    set("FLASHSTOCK_TOOLS").or_else(usual).context("neither HOME nor FLASHSTOCK_TOOLS is set")
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    path_folders().map(|folder| folder.join(name)).find(|file| file.is_file())
}

fn path_folders() -> impl Iterator<Item = PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>().into_iter()
}

fn cached(package: &str) -> Option<PathBuf> {
    Some(cache_folder().ok()?.join(package).join("bin"))
}

pub fn redis_server() -> Option<PathBuf> {
    let names = |folder: PathBuf| ["redis-server", "valkey-server"].map(|name| folder.join(name));
    path_folders()
        .chain(cached("redis-server"))
        .flat_map(names)
        .filter(|file| file.is_file())
        .find(|file| major_version(&mut Command::new(file), "v=") >= Some(OLDEST_REDIS))
}

/// The folder of a Postgres that is new enough, and that its user can run.
pub fn postgres_folder() -> Option<PathBuf> {
    let mut versioned: Vec<_> = VERSIONED
        .iter()
        .flat_map(|(parent, start)| {
            let children = fs::read_dir(parent).into_iter().flatten().flatten();
            children.filter(move |child| child.file_name().to_string_lossy().starts_with(start))
        })
        .map(|child| child.path().join("bin"))
        .collect();
    versioned.sort_by_cached_key(|folder| Reverse(postgres_version(folder)));
    path_folders()
        .chain(cached("postgresql"))
        .chain(versioned)
        .filter_map(|folder| Some(folder.join("postgres").canonicalize().ok()?.parent()?.into()))
        .find(|folder: &PathBuf| postgres_version(folder) >= Some(OLDEST_POSTGRES))
}

fn postgres_version(folder: &Path) -> Option<u32> {
    major_version(&mut account::command(folder.join("postgres")).ok()?, ") ")
}

/// The number after `mark`: the 15 of "postgres (PostgreSQL) 15.18".
fn major_version(program: &mut Command, mark: &str) -> Option<u32> {
    let line = String::from_utf8(program.arg("--version").output().ok()?.stdout).ok()?;
    line.split_once(mark)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

pub fn missing(what: &str) -> String {
    let command = if cfg!(target_os = "macos") {
        "brew install postgresql@17 redis"
    } else {
        "sudo apt-get install postgresql redis-server"
    };
    format!(
        "found no {what}. flashstock needs Postgres {OLDEST_POSTGRES} or later, and Redis \
         {OLDEST_REDIS} or later or Valkey. It installs them itself if micromamba or conda is on \
         PATH. Otherwise run:\n\n    {command}"
    )
}
