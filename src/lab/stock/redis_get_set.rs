//! The count moves to Redis. Redis runs one command at a time, but this is two.

use crate::lab::{Answer, Step, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    let key = visit.key("stock");
    let stock = visit.shop.redis::<Option<i64>>("GET", &key, &[]).await?.unwrap_or(0);
    visit.actor.did(Step::Read, format!("GET: stock {stock}")).await?;
    if stock < visit.quantity {
        return Ok(Answer::SoldOut);
    }
    let left = (stock - visit.quantity).to_string();
    visit.shop.redis::<()>("SET", &key, &[&left]).await?;
    let order = sqlx::query("INSERT INTO orders VALUES ($1, $2)");
    order.bind(&visit.item).bind(visit.quantity).execute(&visit.shop.db).await?;
    visit.actor.did(Step::Written, format!("SET stock {left}, and stores an order")).await?;
    Ok(Answer::Sold)
}
