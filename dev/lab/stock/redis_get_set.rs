//! The count moves to Redis. Redis runs one command at a time, but this is two.

use crate::lab::{Request, Step, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    let key = request.redis_key("stock");
    let stock = request.shop.redis::<Option<i64>>("GET", &key, &[]).await?.unwrap_or(0);
    request.tracer.did(Step::Read, format!("GET: stock {stock}")).await?;
    if stock < request.quantity {
        return Ok(Told::SoldOut);
    }
    let left = (stock - request.quantity).to_string();
    request.shop.redis::<()>("SET", &key, &[&left]).await?;
    let order = sqlx::query("INSERT INTO orders VALUES ($1, $2)");
    order.bind(&request.item.name).bind(request.quantity).execute(&request.shop.db).await?;
    request.tracer.did(Step::Written, format!("SET stock {left}, and stores an order")).await?;
    Ok(Told::Sold)
}
