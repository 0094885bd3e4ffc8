//! The writer puts the new count in the cache. Writers can reach Redis in another order than they
//! reached Postgres, and the older count then wins.

use crate::lab::{Request, Told, stock::decrement_checked};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    let Some(left) = decrement_checked::take(request).await? else { return Ok(Told::SoldOut) };
    super::set(request, left).await?;
    Ok(Told::Sold)
}
