//! What the lab's routes share.

use tokio::sync::Mutex;

use super::shops::Shops;
use crate::http::{Code, Problem};

pub struct Lab {
    pub shops: Shops,
    /// One at a time, which bounds what the lab takes from the service around it.
    pub stampede: Mutex<()>,
}

pub fn no_such_strategy(name: &str) -> String {
    format!("no textbook strategy is named {name:?}; GET /lab/strategies lists them")
}

pub fn failed(error: anyhow::Error) -> Problem {
    Problem::new(Code::Unavailable, format!("{error:#}"))
}
