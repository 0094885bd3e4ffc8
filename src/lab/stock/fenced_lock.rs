//! The same lock, and a fence: the write counts only if the row's version is still the one that
//! was read. Exact whatever happens to the lock, and slow, since each order holds the lock for a
//! read and a commit of its own.

use crate::lab::{Answer, Step, Visit};

pub async fn buy(visit: &Visit) -> anyhow::Result<Answer> {
    loop {
        if let Some(answer) = visit.under_lock(attempt(visit)).await? {
            return Ok(answer);
        }
        visit.actor.note("is refused by the fence, and starts again");
    }
}

async fn attempt(visit: &Visit) -> anyhow::Result<Option<Answer>> {
    let select = sqlx::query_as("SELECT stock, version FROM stock WHERE item = $1");
    let (stock, version): (i64, i64) = select.bind(&visit.item).fetch_one(&visit.shop.db).await?;
    visit.actor.did(Step::Read, format!("reads stock {stock} at version {version}")).await?;
    if stock < visit.quantity {
        return Ok(Some(Answer::SoldOut));
    }
    let left = stock - visit.quantity;
    // The order is selected from the update, so neither happens without the other.
    let write = sqlx::query(
        "WITH taken AS (UPDATE stock SET stock = $3, version = version + 1
                        WHERE item = $1 AND version = $4 RETURNING item)
         INSERT INTO orders SELECT item, $2 FROM taken",
    );
    let write = write.bind(&visit.item).bind(visit.quantity).bind(left).bind(version);
    if write.execute(&visit.shop.db).await?.rows_affected() == 0 {
        return Ok(None);
    }
    visit.actor.did(Step::Written, format!("writes stock {left} and an order")).await?;
    Ok(Some(Answer::Sold))
}
