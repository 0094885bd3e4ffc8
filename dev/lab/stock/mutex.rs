//! A mutex around the sale. Exact until a second instance brings a second mutex.

use super::read_subtract_write;
use crate::lab::{Answer, Request};

pub async fn buy(request: &Request) -> anyhow::Result<Answer> {
    request.in_turn(read_subtract_write::buy(request)).await
}
