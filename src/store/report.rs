//! What a sale came to. It is worked out from the orders, so it reads each of that sale's.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use utoipa::ToSchema;

use super::{Error, Store};
use crate::domain::{SaleName, Sku, Time};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Report {
    sale: SaleName,
    /// All that ever had a line in it, whatever became of them.
    orders: i64,
    /// Holds that ran out, also if they were reacquired.
    lapses: i64,
    sold: i64,
    /// Purchases, by their problem's `code`.
    refused: BTreeMap<String, i64>,
    /// Those that are in the sale, or were ordered or refused in it.
    pub skus: Vec<SkuReport>,
    /// Where `skus` go on.
    #[schema(required)]
    pub next: Option<Sku>,
    /// The shortest that gives `timeline` at most 1,000 steps.
    step_seconds: i64,
    /// Steps in which nothing happened are left out.
    timeline: Vec<ReportStep>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SkuReport {
    pub sku: Sku,
    /// Confirmed in this sale, less returns. A bundle's units count here for it, and not for its parts.
    sold: i64,
    held: i64,
    /// When an order first took its last unit, or that of a part.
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

pub struct ReportScope<'a> {
    pub sale: &'a SaleName,
    pub after: &'a str,
    pub from: Option<Time>,
    pub to: Option<Time>,
}

impl Store {
    pub async fn report(&self, scope: ReportScope<'_>, skus: usize) -> Result<Report, Error> {
        let query = sqlx::query_as(include_str!("report.sql")).bind(scope.sale).bind(scope.after);
        let query = query.bind(skus as i64).bind(scope.from).bind(scope.to);
        self.reports.one(query.persistent(false)).await.map(|(Json(report),)| report)
    }
}
