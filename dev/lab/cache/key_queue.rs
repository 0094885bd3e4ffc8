//! A key's fills and writes run one after another, so no write falls inside a fill. The queue is
//! in the process, and a second instance has its own.

use super::delete_on_write;
use crate::lab::{Request, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    request.in_turn(delete_on_write::buy(request)).await
}

pub async fn look(request: &Request) -> anyhow::Result<Told> {
    super::cached_or(request, request.in_turn(super::fill(request))).await
}
