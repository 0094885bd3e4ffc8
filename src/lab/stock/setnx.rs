//! A lock that every instance shares. If the holder never reaches its DEL, through an error or a
//! crash, the key stays for ever and nothing more is sold.

use super::read_subtract_write;
use crate::lab::{Answer, Step, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    lock(visit).await?;
    let answer = read_subtract_write::buy(visit).await?;
    unlock(visit).await?;
    Ok(answer)
}

pub async fn lock(visit: &Visit) -> anyhow::Result<()> {
    while !visit.shop.redis("SETNX", &visit.key("lock"), &[&visit.token]).await? {
        visit.wait().await?;
    }
    visit.actor.did(Step::Locked, "SETNX: takes the lock").await
}

pub async fn unlock(visit: &Visit) -> anyhow::Result<()> {
    // GETDEL is DEL that also tells the timeline whose lock it was.
    let owner: Option<String> = visit.shop.redis("GETDEL", &visit.key("lock"), &[]).await?;
    visit.actor.note(match owner {
        Some(owner) if owner == visit.token => "DEL: releases its lock",
        Some(_) => "DEL: deletes another buyer's lock",
        None => "DEL: the lock is already gone",
    });
    Ok(())
}
