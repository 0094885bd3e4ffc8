//! The lock and its expiry are set in one command. A holder that outlasts its lease then deletes
//! its successor's lock, and lets a third buyer in beside the second.

use super::{read_subtract_write, setnx};
use crate::lab::{Request, Step, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    lock(request).await?;
    let answer = read_subtract_write::buy(request).await;
    setnx::unlock(request).await?;
    answer
}

pub async fn lock(request: &Request) -> anyhow::Result<()> {
    while !try_lock(request).await? {
        request.wait().await?;
    }
    Ok(())
}

pub async fn try_lock(request: &Request) -> anyhow::Result<bool> {
    let lease = request.lease_ms();
    let taken = request
        .shop
        .redis("SET", &request.redis_key("lock"), &[&request.token, "NX", "PX", &lease])
        .await?;
    if taken {
        request.tracer.did(Step::Locked, format!("SET NX PX {lease}: takes the lock")).await?;
    }
    Ok(taken)
}
