//! A second delete, one delay later, removes a late fill. It misses a fill that is later still.

use super::delete_on_write;
use crate::lab::{Request, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    let answer = delete_on_write::buy(request).await?;
    let request = request.clone();
    tokio::spawn(async move {
        tokio::time::sleep(request.shop.settings.cache_delay).await;
        super::delete(&request).await
    });
    Ok(answer)
}
