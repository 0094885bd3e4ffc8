//! The writer deletes the entry, so the order of writers no longer matters. A reader that queried
//! before the write can still fill the cache after the delete.

use crate::lab::{Answer, Visit, stock::decrement_checked};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    if decrement_checked::take(visit).await?.is_none() {
        return Ok(Answer::SoldOut);
    }
    super::delete(visit).await?;
    Ok(Answer::Sold)
}
