//! A buyer who finds the lock taken is sent away. In a rush that is nearly everyone, with stock
//! still unsold.

use super::{atomic_release, blind_del, read_subtract_write};
use crate::lab::{Request, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    if !blind_del::try_lock(request).await? {
        return Ok(Told::Busy);
    }
    let answer = read_subtract_write::buy(request).await;
    atomic_release::unlock(request).await?;
    answer
}
