//! A sale's report, and counting the refusals that it shows.

use axum::{Json, extract::State};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    domain::{Cart, SaleName, Sku, Time},
    http::{
        App, Code, Problem,
        input::{self, Limit, Named, Params},
    },
    store::{Refused, Report, ReportScope},
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Scope {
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
}

/// Report on a sale
///
/// What it sold, when each SKU sold out, and whom it turned away. It reads each of the sale's orders.
/// Other instances' refusals show within about a second.
#[utoipa::path(
    get, path = "/sales/{sale}/report", tag = "sales", params(("sale" = SaleName, Path), Scope),
    responses((status = 200, description = "The report", body = Report)),
)]
pub async fn get_report(
    State(app): State<App>,
    Named(sale): Named<SaleName>,
    Params(Scope { from, to, after, limit }): Params<Scope>,
) -> Result<Json<Report>, Problem> {
    app.rules_of(&sale).await?;
    app.refusals.store().await;
    let (after, limit) = (after.as_deref().unwrap_or_default(), limit.unwrap_or(Limit::MAX));
    let mut report =
        app.store.report(ReportScope { sale: &sale, after, from, to }, limit.0 + 1).await?;
    report.next = limit.cut(&mut report.skus).map(|last| last.sku.clone());
    Ok(Json(report))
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
