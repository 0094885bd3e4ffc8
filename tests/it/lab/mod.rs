//! The lab: the verdict of each experiment, its command, and the strategies under `/lab/`.

mod command;
mod routes;
mod verdicts;

use tokio::process::Command;

fn lab(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flashstock"));
    command.arg("lab").args(args).kill_on_drop(true);
    command
}
