//! The holder checks that the lock is its own before deleting it. The lease can end between the
//! check and the DEL.

use super::{blind_del, read_subtract_write, setnx};
use crate::lab::{Answer, Step, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    blind_del::lock(visit).await?;
    let answer = read_subtract_write::buy(visit).await;
    let owner: Option<String> = visit.shop.redis("GET", &visit.key("lock"), &[]).await?;
    if owner.as_ref() == Some(&visit.token) {
        visit.actor.did(Step::Releasing, "GET: the lock is its own").await?;
        setnx::unlock(visit).await?;
    } else {
        visit.actor.note("GET: the lock is no longer its own");
    }
    answer
}
