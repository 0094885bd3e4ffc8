//! The check and the DEL become one script, so no one deletes another's lock. Work that outlasts
//! the lease still runs beside the next holder's.

use std::sync::LazyLock;

use redis::Script;

use super::{blind_del, read_subtract_write};
use crate::lab::{Answer, Step, Visit};

static RELEASE: LazyLock<Script> = LazyLock::new(|| {
    Script::new("return redis.call('GET', KEYS[1]) == ARGV[1] and redis.call('DEL', KEYS[1])")
});

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    blind_del::lock(visit).await?;
    let answer = read_subtract_write::buy(visit).await;
    unlock(visit).await?;
    answer
}

pub async fn unlock(visit: &Visit) -> anyhow::Result<()> {
    visit.actor.did(Step::Releasing, "sends the script that checks and deletes").await?;
    let own = visit.shop.script(&RELEASE, &visit.key("lock"), &[&visit.token]).await?;
    visit.actor.note(if own { "releases its lock" } else { "finds that it has lost the lock" });
    Ok(())
}
