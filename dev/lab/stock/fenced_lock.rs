//! The same lock, and a fence: the write counts only if the row's version is still the one that
//! was read. Exact whatever happens to the lock, and slow, since each order holds the lock for a
//! read and a commit of its own. An instance's buyers queue in the process, so only one of them at
//! a time asks for the lock: a crowd that polled it would be far slower still.

use crate::lab::{Request, Step, Told};

pub async fn buy(request: &Request) -> anyhow::Result<Told> {
    request.in_turn(until_committed(request)).await
}

async fn until_committed(request: &Request) -> anyhow::Result<Told> {
    loop {
        if let Some(answer) = request.under_lock(attempt(request)).await? {
            return Ok(answer);
        }
        request.tracer.note("is refused by the fence, and starts again");
    }
}

async fn attempt(request: &Request) -> anyhow::Result<Option<Told>> {
    let mut db = request.shop.db.acquire().await?;
    let select = sqlx::query_as("SELECT stock, version FROM stock WHERE item = $1");
    let (stock, version): (i64, i64) = select.bind(&request.item.name).fetch_one(&mut *db).await?;
    request.tracer.did(Step::Read, format!("reads stock {stock} at version {version}")).await?;
    if stock < request.quantity {
        return Ok(Some(Told::SoldOut));
    }
    let left = stock - request.quantity;
    // The order is selected from the update, so neither happens without the other.
    let write = sqlx::query(
        "WITH taken AS (UPDATE stock SET stock = $3, version = version + 1
                        WHERE item = $1 AND version = $4 RETURNING item)
         INSERT INTO orders SELECT item, $2 FROM taken",
    );
    let write = write.bind(&request.item.name).bind(request.quantity).bind(left).bind(version);
    if write.execute(&mut *db).await?.rows_affected() == 0 {
        return Ok(None);
    }
    request.tracer.did(Step::Written, format!("writes stock {left} and an order")).await?;
    Ok(Some(Told::Sold))
}
