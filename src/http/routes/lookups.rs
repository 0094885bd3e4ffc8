//! Finding orders.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use mediatype::{MediaTypeList, ReadParams, names};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::export;
use crate::{
    domain::{Buyer, Order, OrderId, Reference, Refusal, SaleName, Sku, Status, Time},
    http::{
        App, Caller, Problem,
        input::{self, Limit, OrderPath, Params},
    },
    store::OrderFilter,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    buyer: Option<Buyer>,
    reference: Option<Reference>,
    sku: Option<Sku>,
    /// The sale that a line's SKU was in when it was bought.
    sale: Option<SaleName>,
    status: Option<Status>,
    /// Created at or after this time.
    #[serde(default, deserialize_with = "input::time")]
    from: Option<Time>,
    /// Created before this time.
    #[serde(default, deserialize_with = "input::time")]
    to: Option<Time>,
    /// Paid at or after this time.
    #[serde(default, deserialize_with = "input::time")]
    confirmed_from: Option<Time>,
    /// Paid before this time.
    #[serde(default, deserialize_with = "input::time")]
    confirmed_to: Option<Time>,
    /// By the time of creation. `oldest` if left out.
    #[param(inline)]
    sort: Option<Sort>,
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "input::cursor")]
    #[param(value_type = Option<String>, pattern = "^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})?$")]
    after: Option<OrderId>,
    limit: Option<Limit>,
    /// `csv` streams every match, a row per line. `Accept: text/csv` does the same.
    #[param(inline)]
    format: Option<Format>,
    /// Starts a CSV with the byte order mark by which Excel knows UTF-8.
    bom: Option<bool>,
}

#[derive(Deserialize, PartialEq, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Sort {
    Oldest,
    Newest,
}

#[derive(Deserialize, PartialEq, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Json,
    Csv,
}

#[derive(Serialize, ToSchema)]
struct OrderPage {
    orders: Vec<Order>,
    #[schema(required)]
    next: Option<OrderId>,
}

/// Get an order
#[utoipa::path(
    get, path = "/orders/{id}", tag = "orders", params(("id" = OrderId, Path)),
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn get_order(
    State(app): State<App>,
    caller: Caller,
    OrderPath(id): OrderPath,
) -> Result<Json<Order>, Problem> {
    let _turn = app.turn_to_read(&caller).await?;
    let order = app.store.order(id).await?.filter(|order| caller.may_see_order(order));
    Ok(Json(order.ok_or(Refusal::UnknownOrder(id))?))
}

/// Find orders
///
/// Oldest first, unless `sort` says otherwise. A page of very large carts may be shorter than `limit`: go on until `next` is null.
#[utoipa::path(
    get, path = "/orders", tag = "orders", params(Search),
    responses((status = 200, description = "The orders", content(
        (OrderPage = "application/json"), (String = "text/csv"),
    ))),
)]
pub async fn list_orders(
    State(app): State<App>,
    headers: HeaderMap,
    Params(search): Params<Search>,
) -> Result<Response, Problem> {
    let Search { limit, format, .. } = search;
    let bom = search.bom.unwrap_or(false);
    let filter = OrderFilter {
        buyer: search.buyer,
        reference: search.reference,
        sku: search.sku,
        sale: search.sale,
        status: search.status,
        from: search.from,
        to: search.to,
        confirmed_from: search.confirmed_from,
        confirmed_to: search.confirmed_to,
        newest_first: search.sort == Some(Sort::Newest),
        after: search.after,
    };
    let vary = [(header::VARY, "Accept")];
    if format.map_or_else(|| prefers_csv(&headers), |format| format == Format::Csv) {
        return Ok((vary, export::stream(app, filter, limit, bom).await?).into_response());
    }
    if bom {
        return Err(Problem::invalid("`bom` is for a CSV: add `format=csv`"));
    }
    let (orders, next) = app.store.orders(&filter, limit.unwrap_or_default().0).await?;
    Ok((vary, Json(OrderPage { orders, next })).into_response())
}

/// Only if `Accept` names it, and weighs no other type higher, or the same and earlier.
fn prefers_csv(headers: &HeaderMap) -> bool {
    let accept =
        headers.get(header::ACCEPT).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let served = MediaTypeList::new(accept).flatten().filter_map(|form| {
        let weight =
            form.get_param(names::Q).map_or(Ok(1.0), |q| q.as_str().parse::<f32>()).ok()?;
        let is_csv = form.ty == names::TEXT && form.subty == names::CSV;
        (weight > 0.0 && (is_csv || form.subty == names::JSON || form.subty == "*"))
            .then_some((weight, is_csv))
    });
    served.min_by(|a, b| b.0.total_cmp(&a.0)).is_some_and(|(_, is_csv)| is_csv)
}
