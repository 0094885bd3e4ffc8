//! A file per way of keeping a cached count fresh. They all sell with the checked decrement, which
//! is exact, and all read cache-aside, as below.

pub mod delete_on_write;
pub mod double_delete;
pub mod key_queue;
pub mod locked_fill;
pub mod update_on_write;

use super::{Answer, Visit};

pub async fn look(visit: &Visit) -> anyhow::Result<Answer> {
    cached_or(visit, fill(visit)).await
}

async fn cached_or(
    visit: &Visit,
    on_miss: impl Future<Output = anyhow::Result<i64>>,
) -> anyhow::Result<Answer> {
    let stock = match visit.shop.redis("GET", &visit.key("cache"), &[]).await? {
        Some(stock) => stock,
        None => {
            visit.actor.note("misses the cache");
            on_miss.await?
        }
    };
    Ok(Answer::Shown(stock))
}

async fn fill(visit: &Visit) -> anyhow::Result<i64> {
    let stock = visit.read_stock().await?;
    set(visit, stock).await?;
    Ok(stock)
}

async fn set(visit: &Visit, stock: i64) -> anyhow::Result<()> {
    let (stock, ttl) = (stock.to_string(), visit.shop.settings.cache_ttl.as_millis().to_string());
    visit.shop.redis::<()>("SET", &visit.key("cache"), &[&stock, "PX", &ttl]).await?;
    visit.actor.note(format!("caches stock {stock}"));
    Ok(())
}

async fn delete(visit: &Visit) -> anyhow::Result<()> {
    visit.shop.redis::<()>("DEL", &visit.key("cache"), &[]).await?;
    visit.actor.note("deletes the cache entry");
    Ok(())
}
