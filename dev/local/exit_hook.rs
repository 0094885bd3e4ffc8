//! Clean-up that still happens after `kill -9`.

use std::{
    ffi::OsStr,
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

use anyhow::Context;

/// A shell that runs a script once this process is gone. It waits on a pipe that only we can
/// write to, which the kernel closes however we end. Dropping it calls the script off.
pub struct ExitHook(Child);

impl ExitHook {
    /// `argument` is the script's `$1`.
    pub fn set(script: &str, argument: impl AsRef<OsStr>) -> anyhow::Result<Self> {
        let shell = Command::new("/bin/sh")
            .args(["-c", &format!("trap '' HUP QUIT; read -r _; {script}"), "sh"])
            .arg(argument)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // A group of its own, out of reach of the terminal's Ctrl-C.
            .process_group(0)
            .spawn()
            .context("cannot start /bin/sh")?;
        Ok(Self(shell))
    }

    /// The process group that it leads.
    pub fn group(&self) -> i32 {
        self.0.id().cast_signed()
    }
}

impl Drop for ExitHook {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
