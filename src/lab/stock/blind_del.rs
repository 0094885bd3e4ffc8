//! The lock and its expiry are set in one command. A holder that outlasts its lease then deletes
//! its successor's lock, and lets a third buyer in beside the second.

use super::{read_subtract_write, setnx};
use crate::lab::{Answer, Step, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    lock(visit).await?;
    let answer = read_subtract_write::buy(visit).await;
    setnx::unlock(visit).await?;
    answer
}

pub async fn lock(visit: &Visit) -> anyhow::Result<()> {
    while !try_lock(visit).await? {
        visit.wait().await?;
    }
    Ok(())
}

pub async fn try_lock(visit: &Visit) -> anyhow::Result<bool> {
    let lease = visit.lease_ms();
    let taken =
        visit.shop.redis("SET", &visit.key("lock"), &[&visit.token, "NX", "PX", &lease]).await?;
    if taken {
        visit.actor.did(Step::Locked, format!("SET NX PX {lease}: takes the lock")).await?;
    }
    Ok(taken)
}
