//! A mutex around the sale. Exact until a second instance brings a second mutex.

use super::read_subtract_write;
use crate::lab::{Answer, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    visit.in_turn(read_subtract_write::buy(visit)).await
}
