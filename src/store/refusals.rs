//! Adding an instance's counts of refusals to the sales'.

use serde::Serialize;
use sqlx::types::Json;

use super::{Error, Store, statement::SqlFile};
use crate::domain::{SaleName, Sku};

const SQL: SqlFile = SqlFile(include_str!("refusals.sql"));

/// It counts against the first of `skus` that is in `sale`, or in any sale if none is named.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Refused {
    /// Since 1970.
    pub second: i64,
    pub code: &'static str,
    pub sale: Option<SaleName>,
    pub skus: Vec<Sku>,
}

#[derive(Default, Serialize)]
pub struct RefusedCounts {
    pub orders: i64,
    pub units: i64,
}

impl Store {
    pub async fn add_refusals(&self, counts: &[(Refused, RefusedCounts)]) -> Result<(), Error> {
        let query = SQL.statement("add").bind("counts", Json(counts)).once();
        self.jobs.all::<()>(query).await.map(drop)
    }
}
