//! The writer deletes the entry, so the order of writers no longer matters. A reader that queried
//! before the write can still fill the cache after the delete.

use crate::lab::{Answer, Request, stock::decrement_checked};

pub async fn buy(request: &Request) -> anyhow::Result<Answer> {
    if decrement_checked::take(request).await?.is_none() {
        return Ok(Answer::SoldOut);
    }
    super::delete(request).await?;
    Ok(Answer::Sold)
}
