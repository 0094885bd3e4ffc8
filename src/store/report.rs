//! What a sale came to, from its own counts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use utoipa::ToSchema;

use super::{Error, Store, statement::SqlFile};
use crate::domain::{SaleName, Sku, Time};

const SQL: SqlFile = SqlFile(include_str!("report.sql"));

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Report {
    sale: SaleName,
    /// When this was counted.
    as_of: Time,
    /// All that have a line in it, whatever their status.
    orders: i64,
    /// Holds that ran out, also if they were reacquired.
    lapses: i64,
    sold: i64,
    /// Purchases, by their problem's `code`.
    refused: BTreeMap<String, i64>,
    /// Those that are in the sale, or were ordered, refused or waited for in it.
    skus: Vec<SkuReport>,
    /// Where `skus` go on.
    #[schema(required)]
    next: Option<Sku>,
    /// The shortest that gives `timeline` at most 1,000 steps.
    step_seconds: i64,
    /// Steps in which nothing happened are left out.
    timeline: Vec<ReportStep>,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct SkuReport {
    sku: Sku,
    /// Confirmed in this sale, less returns. A bundle's units count here for it, and not for its parts.
    sold: i64,
    held: i64,
    /// When it last ran out. Null while it has stock, or if it had some as it left the sale.
    #[schema(required)]
    sold_out_at: Option<Time>,
    refused: BTreeMap<String, i64>,
    /// The units that were asked for and refused as `insufficient_stock`. A retry counts again.
    unmet: i64,
    /// The units that entries still wait for, or did at the sale's end.
    waitlisted: i64,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct ReportStep {
    at: Time,
    orders: i64,
    refusals: i64,
    lapses: i64,
}

pub struct ReportQuery {
    pub sale: SaleName,
    pub after: Option<Sku>,
    pub skus: usize,
    pub from: Option<Time>,
    pub to: Option<Time>,
}

impl Store {
    pub async fn report(&self, asked: &ReportQuery) -> Result<Report, Error> {
        let report = SQL
            .statement("report")
            .bind("sale", &asked.sale)
            .bind("after", asked.after.as_deref().unwrap_or_default())
            .bind("limit", asked.skus as i64 + 1)
            .bind("from", asked.from)
            .bind("to", asked.to);
        let (Json(mut report),): (Json<Report>,) = self.scans.one(report.once()).await?;
        if report.skus.len() > asked.skus {
            report.skus.pop();
            report.next = report.skus.last().map(|last| last.sku.clone());
        }
        Ok(report)
    }
}
