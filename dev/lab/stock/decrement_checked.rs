//! The same decrement under `CHECK (stock >= 0)`, which refuses the order along with it. This is
//! exact. It pays a commit per order under the row's lock, and its rule must fit in one row.

use crate::lab::{Request, Step, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    if request.read_stock().await? < request.quantity {
        return Ok(Told::SoldOut);
    }
    Ok(take(request).await?.map_or(Told::SoldOut, |_| Told::Sold))
}

/// The stock that is left, or `None` if there was too little.
pub async fn take(request: &Request) -> anyhow::Result<Option<i64>> {
    let take = sqlx::query_scalar(
        "WITH ordered AS (INSERT INTO orders VALUES ($1, $2))
         UPDATE stock SET stock = stock - $2 WHERE item = $1 RETURNING stock",
    );
    match take.bind(&request.item.name).bind(request.quantity).fetch_one(&request.shop.db).await {
        Err(sqlx::Error::Database(error)) if error.is_check_violation() => {
            request.tracer.note("is refused by the CHECK");
            Ok(None)
        }
        left => {
            let left = left?;
            request
                .tracer
                .did(Step::Written, format!("decrements to {left}, with an order"))
                .await?;
            Ok(Some(left))
        }
    }
}
