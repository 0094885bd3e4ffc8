//! Fills and writes take the service's lock, which every instance shares. A slow reader now holds
//! up sales, and one that freezes past its lease still fills late.

use super::delete_on_write;
use crate::lab::{Request, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    request.under_lock(delete_on_write::buy(request)).await
}

pub async fn look(request: &Request) -> anyhow::Result<Told> {
    super::cached_or(request, request.under_lock(super::fill(request))).await
}
