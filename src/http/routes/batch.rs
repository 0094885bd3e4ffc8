//! Placing many orders in one request.

use std::sync::Arc;

use axum::{Json, extract::State, response::IntoResponse};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{orders::BatchedOrder, reports::count_refusal};
use crate::{
    batcher::Answer,
    domain::{Cart, IdempotencyKey, Order, Purchase, Reply},
    http::{
        App, Problem,
        input::{IdempotencyHeader, JsonBody, parse_part},
    },
};

const MAX_ORDERS: usize = 1000;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"orders": [
    {"sku": "sneaker", "buyer": "u-17", "idempotency_key": "checkout-981"},
    {"sku": "sneaker", "buyer": "u-18", "idempotency_key": "checkout-982", "hold_seconds": 600},
]})))]
pub struct NewOrders {
    #[schema(value_type = Vec<BatchedOrder>, max_items = 1000)]
    orders: Vec<Box<RawValue>>,
}

#[derive(Serialize, ToSchema)]
pub struct OrderResults {
    failed: usize,
    /// One for each order, in the order given.
    results: Vec<OrderResult>,
}

/// `status` is what `POST /orders` would have answered.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum OrderResult {
    #[schema(title = "Placed")]
    Placed {
        status: u16,
        #[schema(value_type = Order)]
        order: Arc<Order>,
        replayed: bool,
    },
    #[schema(title = "Failed")]
    Failed { status: u16, problem: Problem },
}

/// Buy or hold for many buyers
///
/// Each order succeeds or fails alone, an invalid one too, and they are decided in the order given.
/// `Idempotency-Key` keys each order that has no `idempotency_key`, by its place in the list. A result's
/// `problem` is one of those of `POST /orders`. If any is a 503, the answer has `Retry-After`: send the
/// whole request again.
#[utoipa::path(
    post, path = "/orders/batch", tag = "orders", params(IdempotencyHeader), request_body = NewOrders,
    responses((status = 200, description = "What became of each order", body = OrderResults)),
)]
pub async fn create_orders(
    State(app): State<App>,
    IdempotencyHeader(batch_key): IdempotencyHeader,
    JsonBody(NewOrders { orders }): JsonBody<NewOrders>,
) -> Result<impl IntoResponse, Problem> {
    if orders.len() > MAX_ORDERS {
        let count = orders.len();
        Err(Problem::invalid(format!("`orders`: must have at most {MAX_ORDERS}, not {count}")))?;
    }
    let mut purchases = Vec::with_capacity(orders.len());
    let check = |(place, order): (usize, Box<RawValue>)| {
        let default_key = batch_key.as_ref().map(|key| key.within(format_args!("batch {place}")));
        let valid = purchase(&order, default_key)?;
        let cart = valid.cart.clone();
        purchases.push(valid);
        Ok(cart)
    };
    let checked = Vec::from_iter(orders.into_iter().enumerate().map(check));
    let mut answers = app.batcher.submit_all(purchases).await?.into_iter();

    let result = |checked: Result<Cart, Problem>| {
        let answer = checked.and_then(|cart| {
            let answer = placed(answers.next().expect("one for each purchase"));
            answer.inspect_err(|problem| count_refusal(&app, &cart, problem))
        });
        answer.unwrap_or_else(failed)
    };
    let results = Vec::from_iter(checked.into_iter().map(result));
    let failed = results.iter().filter(|it| matches!(it, OrderResult::Failed { .. })).count();
    let to_retry = results.iter().any(|it| matches!(it, OrderResult::Failed { status: 503, .. }));
    Ok((to_retry.then_some([Problem::RETRY_AFTER]), Json(OrderResults { failed, results })))
}

fn purchase(order: &RawValue, default_key: Option<IdempotencyKey>) -> Result<Purchase, Problem> {
    let mut order: BatchedOrder = parse_part(order.get(), "the order")?;
    let key = order.idempotency_key.take().or(default_key);
    order.purchase(key)
}

fn failed(problem: Problem) -> OrderResult {
    let code = problem.code();
    metrics::counter!("flashstock_batched_failures_total", "code" => code.name()).increment(1);
    OrderResult::Failed { status: code.status().as_u16(), problem }
}

fn placed(answer: Answer) -> Result<OrderResult, Problem> {
    let Reply::Order { order, replayed } = answer? else {
        unreachable!("a purchase makes an order")
    };
    Ok(OrderResult::Placed { status: 201, order, replayed })
}
