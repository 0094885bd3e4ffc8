//! The lock gets an expiry, and is released after an error too. But the expiry is a second
//! command, and a holder that dies between the two leaves a lock without one.

use super::{read_subtract_write, setnx};
use crate::lab::{Answer, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    setnx::lock(visit).await?;
    visit.shop.redis::<()>("PEXPIRE", &visit.key("lock"), &[&visit.lease_ms()]).await?;
    visit.actor.note("PEXPIRE: gives the lock an expiry");
    let answer = read_subtract_write::buy(visit).await;
    setnx::unlock(visit).await?;
    answer
}
