//! A lock that every instance shares. If the holder never reaches its DEL, through an error or a
//! crash, the key stays for ever and nothing more is sold.

use super::read_subtract_write;
use crate::lab::{Request, Step, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    lock(request).await?;
    let answer = read_subtract_write::buy(request).await?;
    unlock(request).await?;
    Ok(answer)
}

pub async fn lock(request: &Request) -> anyhow::Result<()> {
    while !request.shop.redis("SETNX", &request.redis_key("lock"), &[&request.token]).await? {
        request.wait().await?;
    }
    request.tracer.did(Step::Locked, "SETNX: takes the lock").await
}

pub async fn unlock(request: &Request) -> anyhow::Result<()> {
    // GETDEL is DEL that also tells the timeline whose lock it was.
    let owner: Option<String> =
        request.shop.redis("GETDEL", &request.redis_key("lock"), &[]).await?;
    request.tracer.note(match owner {
        Some(owner) if owner == request.token => "DEL: releases its lock",
        Some(_) => "DEL: deletes another buyer's lock",
        None => "DEL: the lock is already gone",
    });
    Ok(())
}
