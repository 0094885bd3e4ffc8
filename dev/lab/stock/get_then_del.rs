//! The holder checks that the lock is its own before deleting it. The lease can end between the
//! check and the DEL.

use super::{blind_del, read_subtract_write, setnx};
use crate::lab::{Request, Step, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    blind_del::lock(request).await?;
    let answer = read_subtract_write::buy(request).await;
    let owner: Option<String> = request.shop.redis("GET", &request.redis_key("lock"), &[]).await?;
    if owner.as_ref() == Some(&request.token) {
        request.tracer.did(Step::Releasing, "GET: the lock is its own").await?;
        setnx::unlock(request).await?;
    } else {
        request.tracer.note("GET: the lock is no longer its own");
    }
    answer
}
