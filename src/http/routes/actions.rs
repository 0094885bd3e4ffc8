//! What a shop does to an order as its payment goes through, or does not.

use axum::{extract::State, response::Response};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    orders::{self, Line},
    reply,
};
use crate::{
    domain::{Action, Command, HoldSeconds, IdempotencyKey, Order, OrderId},
    http::{
        App, Problem,
        input::{IdempotencyHeader, Object, OptionalBody, OrderPath},
    },
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Confirmation {
    /// If the hold has expired, takes the units again where stock and limit allow, whatever the window.
    reacquire: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Cancellation {}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Extension {
    hold_seconds: HoldSeconds,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Return {
    /// All that remains, if left out.
    #[schema(value_type = Option<Vec<Line>>, min_items = 1, max_items = 2000)]
    items: Option<Vec<Object<Line>>>,
}

/// Confirm a hold
///
/// Safe to repeat.
#[utoipa::path(
    post, path = "/orders/{id}/confirm", tag = "orders", params(("id" = OrderId, Path)),
    request_body = Option<Confirmation>,
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn confirm(
    State(app): State<App>,
    OrderPath(id): OrderPath,
    OptionalBody(body): OptionalBody<Confirmation>,
) -> Result<Response, Problem> {
    let reacquire = body.reacquire.unwrap_or(false);
    reply::change(&app, Command::Order(id, Action::Confirm { reacquire })).await
}

/// Cancel a hold
///
/// Its units go back on sale. Safe to repeat.
#[utoipa::path(
    post, path = "/orders/{id}/cancel", tag = "orders", params(("id" = OrderId, Path)),
    request_body = Option<Cancellation>,
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn cancel(
    State(app): State<App>,
    OrderPath(id): OrderPath,
    _: OptionalBody<Cancellation>,
) -> Result<Response, Problem> {
    reply::change(&app, Command::Order(id, Action::Cancel)).await
}

/// Extend a hold
///
/// It ends `hold_seconds` from now, never sooner than it did, and within 24 hours of its creation.
#[utoipa::path(
    post, path = "/orders/{id}/extend", tag = "orders", params(("id" = OrderId, Path)),
    request_body = Extension,
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn extend(
    State(app): State<App>,
    OrderPath(id): OrderPath,
    OptionalBody(body): OptionalBody<Extension>,
) -> Result<Response, Problem> {
    reply::change(&app, Command::Order(id, Action::Extend(body.hold_seconds))).await
}

/// Return units of a confirmed order
///
/// They go back on sale, and no longer count against the buyer's limit.
#[utoipa::path(
    post, path = "/orders/{id}/returns", tag = "orders", params(("id" = OrderId, Path), IdempotencyHeader),
    request_body = Option<Return>,
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn take_return(
    State(app): State<App>,
    OrderPath(id): OrderPath,
    IdempotencyHeader(key): IdempotencyHeader,
    OptionalBody(body): OptionalBody<Return>,
) -> Result<Response, Problem> {
    let cart = body.items.map(orders::cart).transpose()?;
    let key = key.map(IdempotencyKey::for_return);
    reply::change(&app, Command::Order(id, Action::Return { cart, key })).await
}
