//! Check, then let the database subtract. No update is lost, but the check is out of date by the
//! time of the decrement, so the stock goes below zero.

use crate::lab::{Request, Step, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    let select = sqlx::query_scalar("SELECT stock FROM unchecked_stock WHERE item = $1");
    let stock: i64 = select.bind(&request.item.name).fetch_one(&request.shop.db).await?;
    request.tracer.did(Step::Read, format!("reads stock {stock}")).await?;
    if stock < request.quantity {
        return Ok(Told::SoldOut);
    }
    let take = sqlx::query_scalar(
        "WITH ordered AS (INSERT INTO orders VALUES ($1, $2))
         UPDATE unchecked_stock SET stock = stock - $2 WHERE item = $1 RETURNING stock",
    );
    let left: i64 =
        take.bind(&request.item.name).bind(request.quantity).fetch_one(&request.shop.db).await?;
    request.tracer.did(Step::Written, format!("decrements to {left}, with an order")).await?;
    Ok(Told::Sold)
}
