//! Fills and writes take the service's lock, which every instance shares. A slow reader now holds
//! up sales, and one that freezes past its lease still fills late.

use super::delete_on_write;
use crate::lab::{Answer, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    visit.under_lock(delete_on_write::buy(visit)).await
}

pub async fn look(visit: &Visit) -> anyhow::Result<Answer> {
    super::cached_or(visit, visit.under_lock(super::fill(visit))).await
}
