//! Adding up SKUs.

use serde::Serialize;

use super::{Error, Store};
use crate::domain::{OrderId, SaleName};

/// No unit is counted twice: a bundle's parts stand in for it, each once and whole.
#[derive(Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Totals {
    skus: i64,
    supplied: i64,
    stock: i64,
    held: i64,
    sold: i64,
    /// How much of `held` is left in allocations.
    allocated: i64,
    /// New orders on all instances, averaged over the last two seconds.
    orders_per_second: f64,
}

const TOTALS: &str = "
WITH listed AS (
    SELECT coalesce(nullif(parts, '{}'), ARRAY[sku]) AS counted_on
    FROM skus LEFT JOIN sku_terms USING (sku) WHERE $1 IS NULL OR sale = $1)
SELECT (SELECT count(*) FROM listed) AS skus,
       least(coalesce(sum(stock + held + sold + allocated), 0), $4)::bigint AS supplied,
       least(coalesce(sum(stock), 0), $4)::bigint AS stock,
       least(coalesce(sum(held + allocated), 0), $4)::bigint AS held,
       least(coalesce(sum(sold), 0), $4)::bigint AS sold,
       least(coalesce(sum(allocated), 0), $4)::bigint AS allocated,
       CASE WHEN $1 IS NULL
            THEN (SELECT count(*) FROM orders WHERE id >= $2 AND id < $3)
            ELSE (SELECT coalesce(sum(cardinality(ids)), 0) FROM order_index
                  WHERE kind = 'sale' AND name = $1 AND last_id >= $2 AND last_id < $3)
       END::float8 / 2 AS orders_per_second
FROM stock WHERE sku IN (SELECT unnest(counted_on) FROM listed)";

impl Store {
    pub async fn totals(&self, sale: Option<&SaleName>) -> Result<Totals, Error> {
        // The window ends a little in the past: an order's id is older than its commit.
        let end = self.now().plus_micros(-250_000);
        let query = sqlx::query_as(TOTALS).bind(sale).bind(OrderId::floor(end.plus_seconds(-2)));
        self.scans.one(query.bind(OrderId::floor(end)).bind(i64::MAX).persistent(false)).await
    }
}
