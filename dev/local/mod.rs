//! Private Postgres and Redis servers on loopback, for `dev`, `lab` and the tests.
//!
//! Every handle stops its server when dropped, belongs to no async runtime, and leaves nothing
//! running if this process is killed.

mod account;
mod exit_hook;
mod install;
mod port;
mod postgres;
mod process;
mod programs;
mod proxy;
mod redis;
mod scratch;

pub use self::redis::Redis;
pub use install::install_missing;
pub use port::{free_port, loopback};
pub use postgres::Postgres;
pub use process::{Process, until};
pub use programs::on_path;
pub use proxy::{Gate, Proxy};
pub use scratch::Scratch;
