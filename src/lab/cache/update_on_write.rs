//! The writer puts the new count in the cache. Writers can reach Redis in another order than they
//! reached Postgres, and the older count then wins.

use crate::lab::{Answer, Visit, stock::decrement_checked};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    let Some(left) = decrement_checked::take(visit).await? else { return Ok(Answer::SoldOut) };
    super::set(visit, left).await?;
    Ok(Answer::Sold)
}
