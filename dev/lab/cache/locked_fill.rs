//! Fills and writes take the service's lock, which every instance shares. A slow reader now holds
//! up sales, and one that freezes past its lease still fills late.

use super::delete_on_write;
use crate::lab::{Answer, Request};

pub async fn buy(request: &Request) -> anyhow::Result<Answer> {
    request.under_lock(delete_on_write::buy(request)).await
}

pub async fn look(request: &Request) -> anyhow::Result<Answer> {
    super::cached_or(request, request.under_lock(super::fill(request))).await
}
