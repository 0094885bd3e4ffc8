//! The lab: the verdict of each experiment, its command, and the strategies under `/lab/`.

mod command;
mod routes;
mod verdicts;

use tokio::process::Command;

use crate::support::{BINARY, isolated};

fn lab(args: &[&str]) -> Command {
    let mut command = Command::from(isolated(BINARY));
    command.arg("lab").args(args).kill_on_drop(true);
    command
}
