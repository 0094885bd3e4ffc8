//! Reading SKUs.

use sqlx::types::Json;

use super::{Error, Store, pools::FILL, rows::TermsRow};
use crate::domain::{Counts, Listing, Rules, SaleName, Sku, SkuCounts, Stock};

/// The sums over a SKU's segments.
macro_rules! sums {
    ($sku:literal) => {
        concat!(
            "(SELECT sum(stock)::bigint AS stock, sum(held)::bigint AS held, sum(sold)::bigint AS sold,
                     sum(allocated)::bigint AS allocated, sum(shortfall)::bigint AS shortfall
              FROM stock WHERE sku = ",
            $sku,
            ")"
        )
    };
}

/// A `CountsRow` for each SKU `k`, whose terms are `t`.
macro_rules! counts {
    ($columns:literal, $rest:expr) => {
        concat!(
            "SELECT k.sku, k.sale, counts.*, CASE WHEN t.sku IS NOT NULL THEN terms_as_row(t) END AS terms,
                    CASE WHEN t.parts <> '{}' THEN (
                        SELECT jsonb_agg(sums ORDER BY place)
                        FROM unnest(t.parts) WITH ORDINALITY p (part, place), LATERAL ",
            sums!("part"),
            " sums) END AS parts",
            $columns,
            " FROM skus k LEFT JOIN sku_terms t USING (sku) CROSS JOIN LATERAL ",
            sums!("k.sku"),
            " counts ",
            $rest
        )
    };
}

macro_rules! listings {
    ($rest:literal) => {
        counts!(
            ", supplied, segments, per_buyer_limit, per_order_limit, presale_starts_at, starts_at, ends_at,
             paused IS TRUE AS paused, s.archived IS TRUE AS archived, waitlist",
            concat!("LEFT JOIN sales s USING (sale) WHERE ", $rest)
        )
    };
}

/// The page is chosen before its counts are added up. No prefix must mean no range: until it has
/// statistics, as just after an import, Postgres takes any range to be narrow, and sorts all of it.
const PAGE: &str = listings!(
    "k.sku = ANY (ARRAY(
         SELECT sku FROM skus LEFT JOIN sku_terms USING (sku)
         WHERE sku > $1 AND ($2 = '' OR sku BETWEEN $2 AND $3) AND ($5::text IS NULL OR sale = $5)
             AND CASE WHEN $6 THEN archived ELSE archived IS NOT TRUE END
             AND ($7::text IS NULL OR strpos(lower(sku COLLATE \"default\"), lower($7)) > 0)
             AND ($8::text IS NULL OR $8 = ANY (parts))
         ORDER BY sku LIMIT $4))
     ORDER BY k.sku"
);

#[derive(Default)]
pub struct SkuFilter<'a> {
    pub sale: Option<&'a SaleName>,
    pub archived: bool,
    pub prefix: &'a str,
    pub contains: Option<&'a str>,
    pub uses: Option<&'a Sku>,
    pub after: &'a str,
}

#[derive(sqlx::FromRow)]
struct CountsRow {
    sku: Sku,
    sale: Option<SaleName>,
    #[sqlx(flatten)]
    counts: Counts,
    terms: Option<TermsRow>,
    parts: Option<Json<Vec<Counts>>>,
}

impl From<CountsRow> for SkuCounts {
    fn from(CountsRow { sku, sale, counts, terms, parts }: CountsRow) -> SkuCounts {
        let terms = terms.map(|row| row.split().1).unwrap_or_default();
        SkuCounts { sku, sale, counts, terms, parts: parts.unwrap_or_default().0 }
    }
}

#[derive(sqlx::FromRow)]
struct ListingRow {
    #[sqlx(flatten)]
    counts: CountsRow,
    #[sqlx(flatten)]
    rules: Rules,
    supplied: i64,
    segments: i16,
}

impl Store {
    pub async fn sku(&self, sku: &Sku) -> Result<Option<Listing>, Error> {
        Ok(self.sku_row(sku).await?.map(|row| self.listing(row)))
    }

    /// `None` too if it is archived.
    pub async fn stock(&self, sku: &Sku) -> Result<Option<Stock>, Error> {
        let shown = |row: ListingRow| SkuCounts::from(row.counts).public(&row.rules, self.now());
        Ok(self.sku_row(sku).await?.and_then(shown))
    }

    async fn sku_row(&self, sku: &Sku) -> Result<Option<ListingRow>, Error> {
        self.private.optional(sqlx::query_as(listings!("k.sku = $1")).bind(sku)).await
    }

    pub async fn skus(&self, filter: SkuFilter<'_>, limit: usize) -> Result<Vec<Listing>, Error> {
        let SkuFilter { sale, archived, prefix, contains, uses, after } = filter;
        let last_with_prefix =
            format!("{}{}", prefix, char::MAX.to_string().repeat(Sku::MAX_CHARS));
        let query = sqlx::query_as(PAGE).bind(after).bind(prefix).bind(last_with_prefix);
        let query = query.bind(limit as i64).bind(sale).bind(archived).bind(contains).bind(uses);
        let pool = if contains.is_some() { &self.scans } else { &self.private };
        // Planned for its own values, which drops the filters that are not set.
        let rows = pool.all(query.persistent(false)).await?;
        Ok(rows.into_iter().map(|row| self.listing(row)).collect())
    }

    /// Those that exist, archived or not.
    pub async fn skus_named(&self, skus: &[Sku]) -> Result<Vec<Listing>, Error> {
        let query = sqlx::query_as(listings!("k.sku = ANY ($1)")).bind(skus);
        let rows = self.private.all(query.persistent(false)).await?;
        Ok(rows.into_iter().map(|row| self.listing(row)).collect())
    }

    fn listing(&self, ListingRow { counts, rules, supplied, segments }: ListingRow) -> Listing {
        SkuCounts::from(counts).listing(&rules, self.now(), supplied, segments)
    }

    pub async fn public_stock(&self, skus: &[String]) -> Result<Vec<SkuCounts>, Error> {
        let query = sqlx::query_as(counts!("", "WHERE k.sku = ANY ($1)"));
        let rows: Vec<CountsRow> = self.public.all(query.bind(skus).bind(FILL)).await?;
        Ok(rows.into_iter().map(Into::into).collect())
    }

    pub async fn public_page(&self, sale: &str, limit: usize) -> Result<Vec<SkuCounts>, Error> {
        let sql =
            counts!("", "WHERE k.sale = $1 AND t.archived IS NOT TRUE ORDER BY k.sku LIMIT $2");
        let query = sqlx::query_as(sql).bind(sale).bind(limit as i64).bind(FILL);
        let rows: Vec<CountsRow> = self.public.all(query).await?;
        Ok(rows.into_iter().map(Into::into).collect())
    }
}
