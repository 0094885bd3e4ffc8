//! The check and the DEL become one script, so no one deletes another's lock. Work that outlasts
//! the lease still runs beside the next holder's.

use std::sync::LazyLock;

use redis::Script;

use super::{blind_del, read_subtract_write};
use crate::lab::{Request, Step, Told};

static RELEASE: LazyLock<Script> = LazyLock::new(|| {
    Script::new("return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1])")
});

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    blind_del::lock(request).await?;
    let answer = read_subtract_write::buy(request).await;
    unlock(request).await?;
    answer
}

pub async fn unlock(request: &Request) -> anyhow::Result<()> {
    request.tracer.did(Step::Releasing, "sends the script that checks and deletes").await?;
    let own = request.shop.script(&RELEASE, &request.redis_key("lock"), &[&request.token]).await?;
    request.tracer.note(if own { "releases its lock" } else { "finds that it has lost the lock" });
    Ok(())
}
