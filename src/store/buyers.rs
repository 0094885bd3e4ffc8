//! What one buyer has across all sales.

use serde::Serialize;

use super::{Error, Store, sale_rows::SaleRow};
use crate::domain::{Buyer, Entry, Rules, SaleName};

#[derive(Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct BuyerTotal {
    sale: SaleName,
    /// What counts against the limit: held and confirmed units, less returns.
    units: i64,
    #[schema(required)]
    per_buyer_limit: Option<i64>,
}

impl Store {
    pub async fn buyer_totals(&self, buyer: &Buyer, most: usize) -> Result<Vec<BuyerTotal>, Error> {
        let query = sqlx::query_as(
            "SELECT sale, units, per_buyer_limit FROM sales s, LATERAL (
                 SELECT units FROM buyer_totals WHERE sale = s.sale AND buyer = $1 AND units > 0 OFFSET 0) t
             ORDER BY sale LIMIT $2",
        );
        self.private.all(query.bind(buyer).bind(most as i64)).await
    }

    /// Newest first, each with its sale's rules.
    pub async fn buyer_entries(
        &self,
        buyer: &Buyer,
        most: usize,
    ) -> Result<Vec<(Entry, Rules)>, Error> {
        let query = sqlx::query_as(
            "SELECT entry_as_row(e), sale_as_record(s) FROM entries e JOIN sales s USING (sale) WHERE buyer = $1
             ORDER BY created_at DESC, number DESC LIMIT $2",
        );
        let query = query.bind(buyer).bind(most as i64).persistent(false);
        let rows: Vec<(Entry, SaleRow)> = self.private.all(query).await?;
        Ok(rows.into_iter().map(|(entry, sale)| (entry, sale.split().1.rules)).collect())
    }
}
