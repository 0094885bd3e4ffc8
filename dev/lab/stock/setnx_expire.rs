//! The lock gets an expiry, and is released after an error too. But the expiry is a second
//! command, and a holder that dies between the two leaves a lock without one.

use super::{read_subtract_write, setnx};
use crate::lab::{Request, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    setnx::lock(request).await?;
    request.shop.redis::<()>("PEXPIRE", &request.redis_key("lock"), &[&request.lease_ms()]).await?;
    request.tracer.note("PEXPIRE: gives the lock an expiry");
    let answer = read_subtract_write::buy(request).await;
    setnx::unlock(request).await?;
    answer
}
