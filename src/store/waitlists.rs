//! Reading waitlists as wholes: their state, their draws, and where their entries stand.

use super::{Error, Store, pools::FILL, sale_rows::SaleRow};
use crate::domain::{EntryId, Rank, Sale, SaleName, Sku};

/// Some of those who wait for one SKU, in order: the first 1,000, then those whose position has three
/// digits before its zeros, and the last.
#[derive(sqlx::FromRow)]
pub struct Sample {
    pub sku: Sku,
    pub ranks: Vec<Rank>,
    pub positions: Vec<i64>,
}

const SAMPLES: &str = "
SELECT sku, array_agg(rank ORDER BY position) AS ranks, array_agg(position ORDER BY position) AS positions
FROM (
    SELECT sku, rank, row_number() OVER in_line AS position, lead(false, 1, true) OVER in_line AS is_last
    FROM entries WHERE sale = $1 AND status = 'waiting' WINDOW in_line AS (PARTITION BY sku ORDER BY rank)
) waiting
WHERE position < 1000 OR is_last OR position % 10 = 0 AND position % (10 ^ (length(position::text) - 3))::bigint = 0
GROUP BY sku";

const DRAWN: &str = "
SELECT id FROM entries WHERE sale = $1 AND rank < first_late() AND rank > CASE WHEN $2 IS NULL
    THEN '00000000-0000-0000-0000-000000000000' ELSE (SELECT rank FROM entries WHERE id = $2 AND sale = $1) END
ORDER BY rank LIMIT $3";

impl Store {
    /// Those that are yet to be drawn, or have live entries.
    pub async fn busy_waitlists(&self) -> Result<Vec<(SaleName, Sale)>, Error> {
        let query = sqlx::query_as(
            "SELECT sale_as_record(s) FROM sales s WHERE (waitlist).offer_seconds IS NOT NULL AND (
                 (waitlist_state).drawn_at IS NULL OR (waitlist_state).waiting + (waitlist_state).offered > 0)",
        );
        Ok(split(self.jobs.all(query).await?))
    }

    pub async fn public_sales(&self, sales: &[String]) -> Result<Vec<(SaleName, Sale)>, Error> {
        let query = sqlx::query_as("SELECT sale_as_record(s) FROM sales s WHERE sale = ANY ($1)");
        Ok(split(self.public.all(query.bind(sales).bind(FILL)).await?))
    }

    /// For a list that has been drawn, whose order is then no secret.
    pub async fn drawn_entries(
        &self,
        sale: &SaleName,
        after: Option<EntryId>,
        limit: usize,
    ) -> Result<Vec<EntryId>, Error> {
        let query = sqlx::query_as(DRAWN).bind(sale).bind(after).bind(limit as i64);
        let rows = self.waitlists.all(query.persistent(false)).await?;
        Ok(rows.into_iter().map(|(id,)| id).collect())
    }

    /// It reads every waiting entry of the sale.
    pub async fn samples(&self, sale: &SaleName) -> Result<Vec<Sample>, Error> {
        self.waitlists.all(sqlx::query_as(SAMPLES).bind(sale).persistent(false)).await
    }
}

fn split(rows: Vec<(SaleRow,)>) -> Vec<(SaleName, Sale)> {
    rows.into_iter().map(|(row,)| row.split()).collect()
}
