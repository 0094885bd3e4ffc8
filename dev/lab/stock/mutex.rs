//! A mutex around the sale. Exact until a second instance brings a second mutex.

use super::read_subtract_write;
use crate::lab::{Request, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    request.in_turn(read_subtract_write::buy(request)).await
}
