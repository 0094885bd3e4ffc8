//! Temporary folders for throwaway servers.

use std::{fs::Permissions, os::unix::fs::PermissionsExt, path::Path};

use anyhow::Context;
use tempfile::TempDir;

use super::exit_hook::ExitHook;

/// A temporary folder, removed when dropped or when this process dies.
pub struct Scratch {
    folder: TempDir,
    _exit_hook: ExitHook,
}

impl Scratch {
    pub fn new() -> anyhow::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("flashstock-")
            // Under root, Postgres runs as another user, who must be able to pass through.
            .permissions(Permissions::from_mode(0o711))
            .tempdir()
            .context("cannot make a temporary folder")?;
        // Servers that are dying with us may still be writing there.
        let script = r#"for _ in 1 2 3 4 5; do sleep 1; rm -rf -- "$1" && break; done"#;
        let _exit_hook = ExitHook::set(script, folder.path())?;
        Ok(Self { folder, _exit_hook })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
