//! A file per way of keeping a cached count fresh. They all sell with the checked decrement, which
//! is exact, and all read cache-aside, as below.

pub mod delete_on_write;
pub mod double_delete;
pub mod key_queue;
pub mod locked_fill;
pub mod update_on_write;

use super::{Request, Told};

pub async fn look(request: &Request) -> anyhow::Result<Told> {
    cached_or(request, fill(request)).await
}

async fn cached_or(
    request: &Request,
    on_miss: impl Future<Output = anyhow::Result<i64>>,
) -> anyhow::Result<Told> {
    let stock = match request.shop.redis("GET", &request.redis_key("cache"), &[]).await? {
        Some(stock) => stock,
        None => {
            request.tracer.note("misses the cache");
            on_miss.await?
        }
    };
    Ok(Told::Shown(stock))
}

async fn fill(request: &Request) -> anyhow::Result<i64> {
    let stock = request.read_stock().await?;
    set(request, stock).await?;
    Ok(stock)
}

async fn set(request: &Request, stock: i64) -> anyhow::Result<()> {
    let stock = stock.to_string();
    let ttl = request.shop.settings.cache_ttl.as_millis().to_string();
    request.shop.redis::<()>("SET", &request.redis_key("cache"), &[&stock, "PX", &ttl]).await?;
    request.tracer.note(format!("caches stock {stock}"));
    Ok(())
}

async fn delete(request: &Request) -> anyhow::Result<()> {
    request.shop.redis::<()>("DEL", &request.redis_key("cache"), &[]).await?;
    request.tracer.note("deletes the cache entry");
    Ok(())
}
