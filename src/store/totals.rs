//! Adding up SKUs.

use serde::Serialize;

use super::{Error, Store};
use crate::domain::{OrderId, SaleName, Time};

/// No unit is counted twice: a bundle's parts stand in for it, each once and whole.
#[derive(Clone, Serialize, sqlx::FromRow, utoipa::ToSchema)]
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
    /// All that ever joined a waitlist.
    entries: i64,
    waiting: i64,
    offered: i64,
    /// When this was counted.
    as_of: Time,
}

/// `$skus` counts the SKUs, and `$counted` chooses the rows of `stock`.
macro_rules! totals {
    ($skus:literal, $orders:literal, $counted:literal) => {
        concat!(
            "SELECT now() AS as_of, (", $skus, ") AS skus, (", $orders, ")::float8 / 2 AS orders_per_second, *
             FROM (
                 SELECT least(coalesce(sum(stock + held + sold + allocated), 0), $4)::bigint AS supplied,
                        least(coalesce(sum(stock), 0), $4)::bigint AS stock,
                        least(coalesce(sum(held + allocated), 0), $4)::bigint AS held,
                        least(coalesce(sum(sold), 0), $4)::bigint AS sold,
                        least(coalesce(sum(allocated), 0), $4)::bigint AS allocated
                 FROM stock WHERE ", $counted, ") units, (
                 SELECT coalesce(sum((waitlist_state).joined), 0)::bigint AS entries,
                        coalesce(sum((waitlist_state).waiting), 0)::bigint AS waiting,
                        coalesce(sum((waitlist_state).offered), 0)::bigint AS offered
                 FROM sales WHERE $1 IS NULL OR sale = $1 HAVING $1 IS NULL OR count(*) = 1) lists"
        )
    };
}

const OF_ALL: &str = totals!(
    "SELECT count(*) FROM skus",
    "SELECT count(*) FROM orders WHERE id >= $2 AND id < $3",
    "NOT EXISTS (SELECT FROM sku_terms t WHERE t.sku = stock.sku AND parts <> '{}')"
);

const OF_SALE: &str = totals!(
    "SELECT count(*) FROM skus WHERE sale = $1",
    "SELECT coalesce(sum(cardinality(ids)), 0) FROM order_index
     WHERE kind = 'sale' AND name = $1 AND last_id >= $2 AND last_id < $3",
    "sku IN (SELECT coalesce(part, sku) FROM skus LEFT JOIN (SELECT sku, unnest(parts) AS part FROM sku_terms) uses
             USING (sku) WHERE sale = $1)"
);

impl Store {
    /// `None` if there is no such sale.
    pub async fn totals(&self, sale: Option<&SaleName>) -> Result<Option<Totals>, Error> {
        // The window ends a little in the past: an order's id is older than its commit.
        let end = self.now().plus_micros(-250_000);
        let query = sqlx::query_as(if sale.is_some() { OF_SALE } else { OF_ALL }).bind(sale);
        let query = query.bind(OrderId::floor(end.plus_seconds(-2))).bind(OrderId::floor(end));
        self.scans.optional(query.bind(i64::MAX).persistent(false)).await
    }
}
