//! What a shop does to an order as its payment goes through, or does not.

use axum::{extract::State, response::Response};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    orders::{self, Line},
    reply,
};
use crate::{
    domain::{self, Action, Command, HoldSeconds, IdempotencyKey, Order, OrderId, Reason},
    http::{
        App, Caller, Problem,
        input::{IdempotencyHeader, Object, OptionalBody, OrderPath},
    },
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Confirmation {
    /// If the hold has expired, takes the units again where stock and limit allow, whatever the window.
    reacquire: Option<bool>,
    /// The lines that were paid for. If the order has others, the answer is `order_changed`.
    #[schema(value_type = Option<Vec<Line>>, min_items = 1, max_items = 2000)]
    items: Option<Vec<Object<Line>>>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Cancellation {
    /// True if left out: an expired hold becomes `cancelled` too, so that no late notice can reacquire it.
    r#final: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"items": [{"sku": "sneaker", "quantity": 2}]})))]
pub struct Amendment {
    /// All the lines that the hold is to have.
    #[schema(value_type = Vec<Line>, min_items = 1, max_items = 2000)]
    items: Vec<Object<Line>>,
}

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
    /// `false` writes the units off in the same commit, so that they are never on sale.
    restock: Option<bool>,
    reason: Option<Reason>,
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
    caller: Caller,
    OrderPath(id): OrderPath,
    OptionalBody(body): OptionalBody<Confirmation>,
) -> Result<Response, Problem> {
    let reacquire = body.reacquire.unwrap_or(false);
    let paid_for = body.items.map(|items| orders::cart(items, "items")).transpose()?;
    let confirm = Action::Confirm { reacquire, paid_for };
    reply::change(&app, caller.sign_if_admin(Command::Order(id, confirm))).await
}

/// Cancel a hold
///
/// Its units go back on sale, or to their allocation. Safe to repeat.
#[utoipa::path(
    post, path = "/orders/{id}/cancel", tag = "orders", params(("id" = OrderId, Path)),
    request_body = Option<Cancellation>,
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn cancel(
    State(app): State<App>,
    caller: Caller,
    OrderPath(id): OrderPath,
    OptionalBody(body): OptionalBody<Cancellation>,
) -> Result<Response, Problem> {
    let is_final = body.r#final.unwrap_or(true);
    reply::change(&app, caller.sign_if_admin(Command::Order(id, Action::Cancel { is_final }))).await
}

/// Change a hold's lines
///
/// All or nothing: if it is refused, the hold stays as it was. It keeps its id and its expiry. Only
/// added units meet the window and the stock, and the limits judge the result.
#[utoipa::path(
    post, path = "/orders/{id}/amend", tag = "orders", params(("id" = OrderId, Path), IdempotencyHeader),
    request_body = Amendment,
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn amend(
    State(app): State<App>,
    caller: Caller,
    OrderPath(id): OrderPath,
    IdempotencyHeader(key): IdempotencyHeader,
    OptionalBody(body): OptionalBody<Amendment>,
) -> Result<Response, Problem> {
    let cart = orders::cart(body.items, "items")?;
    let key = key.map(|key| caller.own_key(key).for_amendment());
    reply::change(&app, caller.sign_if_admin(Command::Order(id, Action::Amend { cart, key }))).await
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
    caller: Caller,
    OrderPath(id): OrderPath,
    OptionalBody(body): OptionalBody<Extension>,
) -> Result<Response, Problem> {
    reply::change(&app, caller.sign_if_admin(Command::Order(id, Action::Extend(body.hold_seconds))))
        .await
}

/// Return units of a confirmed order
///
/// They go back on sale, or to their allocation, unless `restock` is false. They no longer count against
/// the buyer's limit.
#[utoipa::path(
    post, path = "/orders/{id}/returns", tag = "orders", params(("id" = OrderId, Path), IdempotencyHeader),
    request_body = Option<Return>,
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn take_return(
    State(app): State<App>,
    caller: Caller,
    OrderPath(id): OrderPath,
    IdempotencyHeader(key): IdempotencyHeader,
    OptionalBody(body): OptionalBody<Return>,
) -> Result<Response, Problem> {
    let asked = domain::Return {
        cart: body.items.map(|items| orders::cart(items, "items")).transpose()?,
        restock: body.restock.unwrap_or(true),
        reason: body.reason,
        key: key.map(IdempotencyKey::for_return),
    };
    let sign = if asked.restock { Caller::sign_if_admin } else { Caller::sign };
    reply::change(&app, sign(caller, Command::Order(id, Action::Return(asked)))).await
}
