//! The user that Postgres runs as. It refuses to be root.

use std::{
    ffi::OsStr,
    fs::File,
    os::unix::{fs::chown, process::CommandExt},
    path::Path,
    process::{Command, Stdio},
};

use anyhow::Context;
use nix::unistd::{User, geteuid};

/// `nobody` when we are root; otherwise we stay who we are.
fn postgres_user() -> anyhow::Result<Option<User>> {
    if !geteuid().is_root() {
        return Ok(None);
    }
    let user = User::from_name("nobody")?;
    user.context("Postgres cannot run as root, and there is no user `nobody`").map(Some)
}

/// A command for one of Postgres's programs.
pub fn command(program: impl AsRef<OsStr>) -> anyhow::Result<Command> {
    let mut command = Command::new(program);
    // The caller's PGPORT, PGDATA and the like are about some other server.
    command.env_clear().env("LC_ALL", "C").current_dir("/").stdin(Stdio::null());
    command.envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
    if let Some(user) = postgres_user()? {
        command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
    }
    Ok(command)
}

pub fn give_to_postgres_user(folder: &Path) -> anyhow::Result<()> {
    if let Some(user) = postgres_user()? {
        chown(folder, Some(user.uid.as_raw()), Some(user.gid.as_raw()))?;
    }
    Ok(())
}

/// Gives the server its data folder.
pub fn pass_data_folder(command: &mut Command, folder: &Path) -> anyhow::Result<()> {
    if cfg!(target_os = "linux") && postgres_user()?.is_some() {
        // The folder may lie under /root, where `nobody` cannot walk. An open descriptor leads
        // straight to it, and no permission on the way has to be loosened.
        command.stdin(File::open(folder)?).args(["-D", "/proc/self/fd/0"]);
    } else {
        command.arg("-D").arg(folder);
    }
    Ok(())
}
