//! Read, subtract, write. Buyers who read the same number write the same number, and all get an
//! order. That number is never negative, so the CHECK sees nothing.
//!
//! The locks of the later strategies all guard this same function.

use crate::lab::{Request, Step, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    let stock = request.read_stock().await?;
    if stock < request.quantity {
        return Ok(Told::SoldOut);
    }
    let left = stock - request.quantity;
    let write = sqlx::query(
        "WITH taken AS (UPDATE stock SET stock = $3 WHERE item = $1)
         INSERT INTO orders VALUES ($1, $2)",
    );
    write
        .bind(&request.item.name)
        .bind(request.quantity)
        .bind(left)
        .execute(&request.shop.db)
        .await?;
    request.tracer.did(Step::Written, format!("writes stock {left} and an order")).await?;
    Ok(Told::Sold)
}
