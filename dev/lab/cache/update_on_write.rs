//! The writer puts the new count in the cache. Writers can reach Redis in another order than they
//! reached Postgres, and the older count then wins.

use crate::lab::{Answer, Request, stock::decrement_checked};

pub async fn buy(request: &Request) -> anyhow::Result<Answer> {
    let Some(left) = decrement_checked::take(request).await? else { return Ok(Answer::SoldOut) };
    super::set(request, left).await?;
    Ok(Answer::Sold)
}
