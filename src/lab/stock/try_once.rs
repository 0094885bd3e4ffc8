//! A buyer who finds the lock taken is sent away. In a rush that is nearly everyone, with stock
//! still on the shelf.

use super::{atomic_release, blind_del, read_subtract_write};
use crate::lab::{Answer, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    if !blind_del::try_lock(visit).await? {
        return Ok(Answer::Busy);
    }
    let answer = read_subtract_write::buy(visit).await;
    atomic_release::unlock(visit).await?;
    answer
}
