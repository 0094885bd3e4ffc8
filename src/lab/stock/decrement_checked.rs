//! The same decrement under `CHECK (stock >= 0)`, which refuses the order along with it. This is
//! exact. It pays a commit per order under the row's lock, and its rule must fit in one row.

use crate::lab::{Answer, Step, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    if visit.read_stock().await? < visit.quantity {
        return Ok(Answer::SoldOut);
    }
    Ok(take(visit).await?.map_or(Answer::SoldOut, |_| Answer::Sold))
}

/// The stock that is left, or `None` if there was too little.
pub async fn take(visit: &Visit) -> anyhow::Result<Option<i64>> {
    let take = sqlx::query_scalar(
        "WITH ordered AS (INSERT INTO orders VALUES ($1, $2))
         UPDATE stock SET stock = stock - $2 WHERE item = $1 RETURNING stock",
    );
    match take.bind(&visit.item).bind(visit.quantity).fetch_one(&visit.shop.db).await {
        Err(sqlx::Error::Database(error)) if error.is_check_violation() => {
            visit.actor.note("is refused by the CHECK");
            Ok(None)
        }
        left => {
            let left = left?;
            visit.actor.did(Step::Written, format!("decrements to {left}, with an order")).await?;
            Ok(Some(left))
        }
    }
}
