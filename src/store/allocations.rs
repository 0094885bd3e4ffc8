//! Allocations.

use super::{
    Error, Store,
    orders::PAGE_LINES,
    statement::{SqlFile, Statement},
};
use crate::domain::{
    Allocation, AllocationItem, AllocationName, EventItem, SaleName, Sku, Time, Version, Wave,
    Writes,
};

const SQL: SqlFile = SqlFile(include_str!("allocations.sql"));

pub struct AllocationFilter<'a> {
    pub sku: Option<&'a Sku>,
    pub sku_or_parts: Option<&'a Sku>,
    pub sale: Option<&'a SaleName>,
    pub contains: Option<&'a str>,
    pub after: &'a str,
}

/// The table's columns, in their order.
#[derive(sqlx::Type)]
#[sqlx(type_name = "allocations")]
pub(super) struct AllocationRow {
    allocation: AllocationName,
    created_at: Time,
    released_at: Option<Time>,
    version: Version,
    skus: Vec<Sku>,
    quantities: Vec<i64>,
    remaining: Vec<i64>,
    release_at: Option<Time>,
    announce: bool,
    ordered: Vec<Sku>,
    released_skus: Vec<Sku>,
    released_quantities: Vec<i64>,
}

impl From<&Allocation> for AllocationRow {
    fn from(allocation: &Allocation) -> AllocationRow {
        let items = || allocation.items.iter();
        let released = || allocation.released_items.iter();
        AllocationRow {
            allocation: allocation.allocation.clone(),
            created_at: allocation.created_at,
            released_at: allocation.released_at,
            version: allocation.version,
            skus: items().map(|item| item.sku.clone()).collect(),
            quantities: items().map(|item| item.quantity).collect(),
            remaining: items().map(|item| item.remaining).collect(),
            release_at: allocation.wave.release_at,
            announce: allocation.wave.announce,
            ordered: allocation.ordered.iter().cloned().collect(),
            released_skus: released().map(|item| item.sku.clone()).collect(),
            released_quantities: released().map(|item| item.quantity).collect(),
        }
    }
}

impl From<AllocationRow> for Allocation {
    fn from(row: AllocationRow) -> Allocation {
        let item = |((sku, quantity), remaining)| AllocationItem { sku, quantity, remaining };
        let released = row.released_skus.into_iter().zip(row.released_quantities);
        Allocation {
            allocation: row.allocation,
            items: row.skus.into_iter().zip(row.quantities).zip(row.remaining).map(item).collect(),
            created_at: row.created_at,
            released_at: row.released_at,
            released_items: released.map(|(sku, quantity)| EventItem { sku, quantity }).collect(),
            wave: Wave { release_at: row.release_at, announce: row.announce },
            ordered: row.ordered.into_iter().collect(),
            version: row.version,
        }
    }
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    commit.bind_rows("allocations", writes.allocations.iter().map(AllocationRow::from))
}

impl Store {
    pub async fn allocation(&self, name: &AllocationName) -> Result<Option<Allocation>, Error> {
        let query = SQL.statement("one").bind("allocation", name).prepared::<(AllocationRow,)>();
        Ok(self.keyed.optional(query).await?.map(|(row,)| row.into()))
    }

    /// The open ones that have a `release_at`, earliest first.
    pub async fn next_releases(&self, limit: usize) -> Result<Vec<(AllocationName, Time)>, Error> {
        self.jobs.all(SQL.statement("next_releases").bind("limit", limit as i64).prepared()).await
    }

    /// Also says whether there are more.
    pub async fn allocations(
        &self,
        filter: AllocationFilter<'_>,
        limit: usize,
    ) -> Result<(Vec<Allocation>, bool), Error> {
        let page = SQL
            .statement("page")
            .bind("sku", filter.sku)
            .bind("sku_or_parts", filter.sku_or_parts)
            .bind("sale", filter.sale)
            .bind("contains", filter.contains)
            .bind("after", filter.after)
            .bind("limit", limit as i64)
            .bind("max_lines", PAGE_LINES as i64);
        let rows: Vec<(AllocationRow, bool)> = self.keyed.all(page.prepared()).await?;
        let more = rows.last().is_some_and(|(_, more)| *more);
        Ok((rows.into_iter().map(|(row, _)| row.into()).collect(), more))
    }
}
