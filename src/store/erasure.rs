//! Removing a buyer from the books.

use super::{Error, Store};
use crate::domain::{Actor, Buyer, EntryId, Version};

#[derive(sqlx::FromRow)]
pub struct ErasedPart {
    pub erased_orders: i64,
    pub erased_entries: i64,
    pub is_done: bool,
}

impl Store {
    /// In all sales.
    pub async fn live_entries(&self, buyer: &Buyer) -> Result<Vec<EntryId>, Error> {
        let sql = "SELECT id FROM entries WHERE buyer = $1 AND past_number(status, number) = 0";
        let rows = self.scans.all(sqlx::query_as(sql).bind(buyer).persistent(false)).await?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    /// One short commit.
    pub async fn erase_some(&self, buyer: &Buyer, actor: &Actor) -> Result<ErasedPart, Error> {
        let version = Version::draw(&mut rand::rng());
        let query = sqlx::query_as("SELECT * FROM erase_some($1, $2, $3)");
        self.scans.one(query.bind(buyer).bind(actor).bind(version)).await
    }
}
