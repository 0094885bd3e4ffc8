//! Read, subtract, write. Buyers who read the same number write the same number, and all get an
//! order. That number is never negative, so the CHECK sees nothing.
//!
//! The locks further up the ladder all guard this same function.

use crate::lab::{Answer, Step, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    let stock = visit.read_stock().await?;
    if stock < visit.quantity {
        return Ok(Answer::SoldOut);
    }
    let left = stock - visit.quantity;
    let write = sqlx::query(
        "WITH taken AS (UPDATE stock SET stock = $3 WHERE item = $1)
         INSERT INTO orders VALUES ($1, $2)",
    );
    write.bind(&visit.item).bind(visit.quantity).bind(left).execute(&visit.shop.db).await?;
    visit.actor.did(Step::Written, format!("writes stock {left} and an order")).await?;
    Ok(Answer::Sold)
}
