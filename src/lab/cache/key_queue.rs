//! A key's fills and writes run one after another, so no write falls inside a fill. The queue is
//! in the process, and a second instance has its own.

use super::delete_on_write;
use crate::lab::{Answer, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    visit.in_turn(delete_on_write::buy(visit)).await
}

pub async fn look(visit: &Visit) -> anyhow::Result<Answer> {
    super::cached_or(visit, visit.in_turn(super::fill(visit))).await
}
