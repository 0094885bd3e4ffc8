//! A second delete, one delay later, removes a late fill. It misses a fill that is later still.

use super::delete_on_write;
use crate::lab::{Answer, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    let answer = delete_on_write::buy(visit).await?;
    let visit = visit.clone();
    tokio::spawn(async move {
        tokio::time::sleep(visit.shop.settings.cache_delay).await;
        super::delete(&visit).await
    });
    Ok(answer)
}
