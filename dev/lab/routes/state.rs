//! What the lab's routes share.

use std::sync::atomic::AtomicI64;

use tokio::sync::Mutex;

use super::shops::Shops;
use crate::http::{Code, Problem};

pub struct Lab {
    pub shops: Shops,
    /// One at a time, which bounds what the lab takes from the service around it.
    pub stampede: Mutex<()>,
    /// How many buyers of the latest stampede have their answer.
    pub answered: AtomicI64,
}

pub fn no_such_strategy(name: &str) -> String {
    format!("no textbook strategy is named {name:?}; GET /lab/strategies lists them")
}

pub fn failed(error: anyhow::Error) -> Problem {
    Problem::new(Code::Unavailable, format!("{error:#}"))
}
