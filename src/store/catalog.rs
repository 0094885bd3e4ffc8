//! Reading SKUs and sales.

use serde::{Deserialize, Serialize};

use super::{Error, Store, connection::Query};
use crate::domain::{Counts, Listing, OrderId, Rules, SaleName, Sku};

/// Joins each SKU `k` to the sums over its segments.
macro_rules! counts {
    () => {
        " CROSS JOIN LATERAL (
            SELECT sum(stock)::bigint AS stock, sum(held)::bigint AS held, sum(sold)::bigint AS sold
            FROM stock WHERE sku = k.sku) counts "
    };
}

macro_rules! listings {
    ($rest:literal) => {
        concat!(
            "SELECT k.*, counts.*, per_buyer_limit, starts_at, ends_at, paused IS TRUE AS paused
             FROM skus k LEFT JOIN sales USING (sale)",
            counts!(),
            $rest
        )
    };
}

macro_rules! sku_counts {
    ($rest:literal) => {
        concat!("SELECT k.sku, k.sale, counts.* FROM skus k", counts!(), $rest)
    };
}

macro_rules! sales {
    ($rest:literal) => {
        concat!("SELECT sale, per_buyer_limit, starts_at, ends_at, paused FROM sales ", $rest)
    };
}

/// Lets a proxy or a log of parameters tell the cache's queries from the rest.
const FILL: &str = "flashstock:fill";

/// What the cache keeps of a SKU. Its sale's rules are kept apart, so one delete changes them all.
#[derive(Serialize, Deserialize, sqlx::FromRow)]
pub struct SkuCounts {
    pub sku: Sku,
    pub sale: Option<SaleName>,
    #[sqlx(flatten)]
    pub counts: Counts,
}

pub struct SkuFilter<'a> {
    pub sale: Option<&'a SaleName>,
    pub prefix: &'a str,
    pub after: &'a str,
}

#[derive(Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct Totals {
    skus: i64,
    supplied: i64,
    stock: i64,
    held: i64,
    sold: i64,
    /// New orders on all instances, averaged over the last two seconds.
    orders_per_second: f64,
}

#[derive(sqlx::FromRow)]
struct ListingRow {
    #[sqlx(flatten)]
    sku_counts: SkuCounts,
    #[sqlx(flatten)]
    rules: Rules,
    supplied: i64,
    segments: i16,
}

#[derive(sqlx::FromRow)]
struct NamedRules {
    sale: SaleName,
    #[sqlx(flatten)]
    rules: Rules,
}

impl Store {
    pub async fn sku(&self, sku: &Sku) -> Result<Option<Listing>, Error> {
        Ok(self.listings(sqlx::query_as(listings!("WHERE k.sku = $1")).bind(sku)).await?.pop())
    }

    pub async fn skus(&self, filter: SkuFilter<'_>, limit: usize) -> Result<Vec<Listing>, Error> {
        let sql = match filter.sale {
            None => {
                listings!("WHERE k.sku > $1 AND k.sku BETWEEN $2 AND $3 ORDER BY k.sku LIMIT $4")
            }
            Some(_) => listings!(
                "WHERE k.sale = $5 AND k.sku > $1 AND k.sku BETWEEN $2 AND $3 ORDER BY k.sku LIMIT $4"
            ),
        };
        let last_with_prefix =
            format!("{}{}", filter.prefix, char::MAX.to_string().repeat(Sku::MAX_CHARS));
        let query =
            sqlx::query_as(sql).bind(filter.after).bind(filter.prefix).bind(last_with_prefix);
        self.listings(query.bind(limit as i64).bind(filter.sale)).await
    }

    async fn listings(&self, query: Query<'_, ListingRow>) -> Result<Vec<Listing>, Error> {
        let rows = self.private.all(query).await?;
        let now = self.now();
        let listing = |ListingRow { sku_counts, rules, supplied, segments }| {
            let SkuCounts { sku, sale, counts: counts @ Counts { stock, held, sold } } = sku_counts;
            let state = rules.state(counts, now);
            Listing { sku, stock, held, sold, state, supplied, sale, segments }
        };
        Ok(rows.into_iter().map(listing).collect())
    }

    pub async fn sale(&self, sale: &SaleName) -> Result<Option<Rules>, Error> {
        self.private.optional(sqlx::query_as(sales!("WHERE sale = $1")).bind(sale)).await
    }

    pub async fn sales(&self, after: &str, limit: usize) -> Result<Vec<(SaleName, Rules)>, Error> {
        let query = sqlx::query_as(sales!("WHERE sale > $1 ORDER BY sale LIMIT $2"));
        let rows: Vec<NamedRules> = self.private.all(query.bind(after).bind(limit as i64)).await?;
        Ok(rows.into_iter().map(|row| (row.sale, row.rules)).collect())
    }

    pub async fn totals(&self, sale: Option<&SaleName>) -> Result<Totals, Error> {
        // The window ends a little in the past: an order's id is older than its commit.
        let end = self.now().plus_micros(-250_000);
        let query = sqlx::query_as(
            "SELECT count(*) FILTER (WHERE segment = 0) AS skus,
                    least(coalesce(sum(stock + held + sold), 0), $4)::bigint AS supplied,
                    least(coalesce(sum(stock), 0), $4)::bigint AS stock,
                    least(coalesce(sum(held), 0), $4)::bigint AS held,
                    least(coalesce(sum(sold), 0), $4)::bigint AS sold,
                    CASE WHEN $1 IS NULL
                         THEN (SELECT count(*) FROM orders WHERE id >= $2 AND id < $3)
                         ELSE (SELECT coalesce(sum(cardinality(ids)), 0) FROM order_index
                               WHERE kind = 'sale' AND name = $1 AND last_id >= $2 AND last_id < $3)
                    END::float8 / 2 AS orders_per_second
             FROM stock WHERE $1 IS NULL OR sku IN (SELECT sku FROM skus WHERE sale = $1)",
        );
        let query = query.bind(sale).bind(OrderId::floor(end.plus_seconds(-2)));
        self.scans.one(query.bind(OrderId::floor(end)).bind(i64::MAX)).await
    }

    pub async fn public_stock(&self, skus: &[String]) -> Result<Vec<SkuCounts>, Error> {
        let query = sqlx::query_as(sku_counts!("WHERE k.sku = ANY ($1)"));
        self.public.all(query.bind(skus).bind(FILL)).await
    }

    pub async fn public_rules(&self, sales: &[String]) -> Result<Vec<(SaleName, Rules)>, Error> {
        let query = sqlx::query_as(sales!("WHERE sale = ANY ($1)"));
        let rows: Vec<NamedRules> = self.public.all(query.bind(sales).bind(FILL)).await?;
        Ok(rows.into_iter().map(|row| (row.sale, row.rules)).collect())
    }

    pub async fn public_page(&self, sale: &str, limit: usize) -> Result<Vec<SkuCounts>, Error> {
        let query = sqlx::query_as(sku_counts!("WHERE k.sale = $1 ORDER BY k.sku LIMIT $2"));
        self.public.all(query.bind(sale).bind(limit as i64).bind(FILL)).await
    }
}
