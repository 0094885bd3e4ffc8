//! The places of waiting entries. `Place` and `Ticket` have their tables' columns, in their order.

use super::{
    Error, Store,
    statement::{SqlFile, Statement},
};
use crate::domain::{Rank, SaleName, Sku, Writes};

const SQL: SqlFile = SqlFile(include_str!("places.sql"));

/// Some of those who wait for one SKU, in order: the first 1,000, then those whose position has three
/// digits before its zeros, and the last.
#[derive(sqlx::FromRow)]
pub struct Sample {
    pub sku: Sku,
    pub ranks: Vec<Rank>,
    pub positions: Vec<i64>,
}

pub(super) fn bind_writes(commit: Statement, writes: &Writes) -> Statement {
    commit
        .bind_rows("left_places", &writes.left_places)
        .bind_rows("new_places", &writes.new_places)
        .bind_rows("entered_sales", writes.waitlisted.keys().map(|(sale, _)| sale))
        .bind_rows("entered_skus", writes.waitlisted.keys().map(|(_, sku)| sku))
        .bind_rows("waitlisted", writes.waitlisted.values())
        .bind_rows("tickets", &writes.tickets)
}

impl Store {
    /// It reads every place of the sale.
    pub async fn samples(&self, sale: &SaleName) -> Result<Vec<Sample>, Error> {
        self.scans.all(SQL.statement("samples").bind("sale", sale).once()).await
    }
}
