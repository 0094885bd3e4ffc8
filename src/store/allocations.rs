//! Reading allocations.

use super::{Error, Store, orders::PAGE_LINES, rows::AllocationRow};
use crate::domain::{Allocation, AllocationName, SaleName, Sku};

/// Each comes with whether another follows it. Wide ones end the page early.
const PAGE: &str = "
SELECT allocation_as_row(a), more FROM (
    SELECT a, lead(true, 1, false) OVER in_order AS more,
           sum(cardinality(skus)) OVER in_order - cardinality(skus) AS lines_before
    FROM allocations a WHERE allocation > $1 AND ($4 IS NULL OR $4 = ANY (skus))
        AND ($5 IS NULL OR EXISTS (SELECT FROM skus k WHERE k.sku = ANY (a.skus) AND k.sale = $5))
        AND ($6 IS NULL OR strpos(lower(allocation COLLATE \"default\"), lower($6)) > 0)
    WINDOW in_order AS (ORDER BY allocation) ORDER BY allocation LIMIT $2
) page WHERE lines_before < $3 ORDER BY (a).allocation";

pub struct AllocationFilter<'a> {
    pub sku: Option<&'a Sku>,
    pub sale: Option<&'a SaleName>,
    pub contains: Option<&'a str>,
    pub after: &'a str,
}

impl Store {
    pub async fn allocation(&self, name: &AllocationName) -> Result<Option<Allocation>, Error> {
        let query =
            sqlx::query_as("SELECT allocation_as_row(a) FROM allocations a WHERE allocation = $1");
        let found = self.private.optional(query.bind(name)).await?;
        Ok(found.map(|(row,): (AllocationRow,)| row.into()))
    }

    /// Also says whether there are more.
    pub async fn allocations(
        &self,
        AllocationFilter { sku, sale, contains, after }: AllocationFilter<'_>,
        limit: usize,
    ) -> Result<(Vec<Allocation>, bool), Error> {
        let query = sqlx::query_as(PAGE).bind(after).bind(limit as i64).bind(PAGE_LINES as i64);
        let query = query.bind(sku).bind(sale).bind(contains);
        let rows: Vec<(AllocationRow, bool)> = self.private.all(query).await?;
        let more = rows.last().is_some_and(|(_, more)| *more);
        Ok((rows.into_iter().map(|(row, _)| row.into()).collect(), more))
    }
}
