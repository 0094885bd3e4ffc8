//! A sale's report, and counting the refusals that it shows.

use std::sync::Arc;

use axum::{Json, extract::State};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    domain::{Cart, SaleName, Sku, Time},
    http::{
        App, Code, Problem,
        input::{self, Limit, Named, Params},
    },
    store::{Refused, Report, ReportQuery},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReportParams {
    /// The start of `timeline`. A shorter one has finer steps.
    #[serde(default, deserialize_with = "input::time")]
    from: Option<Time>,
    #[serde(default, deserialize_with = "input::time")]
    to: Option<Time>,
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "input::cursor")]
    #[param(value_type = Option<String>, max_length = 128, pattern = r"^[^\x00-\x1f\x7f-\x9f]*$")]
    after: Option<Sku>,
    /// Of `skus`. Here it is 1,000 if left out.
    limit: Option<Limit>,
    /// For a dashboard that polls: takes an answer that is shared with others, and is kept for 50 times
    /// as long as it took, up to ten minutes.
    recent: Option<bool>,
}

/// Report on a sale
///
/// What it sold, when each SKU sold out, and whom it turned away.
/// Other instances' refusals show within about a second.
#[utoipa::path(
    get, path = "/sales/{sale}/report", tag = "sales", params(("sale" = SaleName, Path), ReportParams),
    responses((status = 200, description = "The report", body = Report)),
)]
pub async fn get_report(
    State(app): State<App>,
    Named(sale): Named<SaleName>,
    Params(ReportParams { from, to, after, limit, recent }): Params<ReportParams>,
) -> Result<Json<Arc<Report>>, Problem> {
    app.rules_of(&sale).await?;
    let question = ReportQuery { sale, after, skus: limit.unwrap_or(Limit::MAX).0, from, to };
    let worker = app.clone();
    let asked = question.clone();
    let work = async move {
        worker.refusals.store().await;
        worker.store.report(&asked).await
    };
    Ok(Json(app.reports().get(question, recent.unwrap_or(false), work).await?))
}

/// For a purchase that failed. Only a sale's own verdicts count, so no made-up name is kept.
pub(super) fn count_refusal(app: &App, cart: &Cart, problem: &Problem) {
    let code = problem.code();
    if code.status() != 409 && code != Code::BuyerRequired {
        return;
    }
    let (sku, sale) = problem.subject();
    let lines = || cart.lines().iter().filter(|(line, _)| sku.is_none_or(|sku| sku == line));
    let refused = Refused {
        second: app.store.now().micros() / 1_000_000,
        code: code.name(),
        sale: sale.filter(|_| sku.is_none()).cloned(),
        skus: lines().map(|(sku, _)| sku.clone()).collect(),
    };
    app.refusals.count(refused, lines().map(|(_, units)| units).sum());
}
