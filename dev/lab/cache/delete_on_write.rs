//! The writer deletes the entry, so the order of writers no longer matters. A reader that queried
//! before the write can still fill the cache after the delete.

use crate::lab::{Request, Told, stock::decrement_checked};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    if decrement_checked::take(request).await?.is_none() {
        return Ok(Told::SoldOut);
    }
    super::delete(request).await?;
    Ok(Told::Sold)
}
