//! Orders: placing them, singly or in a batch, what the shop then does to them, and finding them.

use std::sync::Arc;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::{export, reply};
use crate::{
    batcher::Answer,
    domain::{
        self, Action, AllocationName, Buyer, Cart, Command, HoldSeconds, IdempotencyKey, Order,
        OrderId, Purchase, Quantity, Reason, Reference, Refusal, Reply, SaleName, Sku, Status,
        Time,
    },
    http::{
        App, Caller, Code, Problem,
        input::{
            self, IdempotencyHeader, JsonBody, Limit, Line, Object, OptionalBody, OrderPath,
            Params, parse_part,
        },
    },
    store::{OrderFilter, Refused},
};

const MAX_BATCHED: usize = 1000;

/// serde cannot both flatten one struct into another and refuse unknown fields.
macro_rules! order_body {
    ($name:ident { $($more:tt)* }) => {
        /// Either `sku`, with an optional `quantity`, or `items`.
        #[derive(Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            sku: Option<Sku>,
            quantity: Option<Quantity>,
            /// All or nothing. Lines that repeat a SKU are added up.
            #[schema(value_type = Option<Vec<Line>>, min_items = 1, max_items = 2000)]
            items: Option<Vec<Object<Line>>>,
            buyer: Option<Buyer>,
            /// Holds the units for this long. Without it the order is confirmed at once.
            hold_seconds: Option<HoldSeconds>,
            reference: Option<Reference>,
            /// The shop vouches that this buyer may buy from `presale_starts_at` on.
            presale: Option<bool>,
            /// What this allocation lists comes out of it, and no window or limit applies.
            allocation: Option<AllocationName>,
            $($more)*
        }

        impl $name {
            pub fn purchase(self, key: Option<IdempotencyKey>) -> Result<Purchase, Problem> {
                Ok(Purchase {
                    cart: either(self.sku, self.quantity, self.items)?,
                    buyer: self.buyer,
                    reference: self.reference,
                    hold: self.hold_seconds,
                    presale: self.presale.unwrap_or(false),
                    allocation: self.allocation,
                    key: key.map(IdempotencyKey::for_order),
                    actor: None,
                })
            }
        }
    };
}

order_body!(NewOrder {});
order_body!(BatchedOrder {
    /// As the `Idempotency-Key` of a single order, and one of the same keys.
    pub idempotency_key: Option<IdempotencyKey>,
});

fn either(
    sku: Option<Sku>,
    quantity: Option<Quantity>,
    items: Option<Vec<Object<Line>>>,
) -> Result<Cart, Problem> {
    match (sku, quantity, items) {
        (Some(sku), quantity, None) => Ok(Cart::single(sku, quantity.unwrap_or(Quantity::MIN))),
        (None, None, Some(items)) => input::cart(items, "items"),
        (None, _, None) => Err(Problem::invalid("`sku` or `items` is required")),
        (.., Some(_)) => Err(Problem::invalid("`items` cannot be sent with `sku` or `quantity`")),
    }
}

/// Buy or hold units
///
/// A 201 means that the order is committed. A repeat of an `Idempotency-Key` gets the same order as
/// it now stands, so read its `status`. With a pass it is always a hold, of the sale's `hold_seconds`.
#[utoipa::path(
    post, path = "/orders", tag = "orders", params(IdempotencyHeader),
    request_body(content = NewOrder, examples(
        ("one unit" = (value = json!({"sku": "sneaker"}))),
        ("a hold" = (value = json!({"sku": "sneaker", "quantity": 2, "buyer": "u-17", "hold_seconds": 600}))),
        ("a cart" = (value = json!({"items": [{"sku": "sneaker", "quantity": 3}], "reference": "cart-981"}))),
    )),
    responses((status = 201, description = "The order", body = Order, headers(
        ("Location" = String),
        ("Idempotent-Replayed" = String, description = "`true` on a repeat"),
    ))),
)]
pub async fn create_order(
    State(app): State<App>,
    caller: Caller,
    IdempotencyHeader(key): IdempotencyHeader,
    JsonBody(order): JsonBody<NewOrder>,
) -> Result<Response, Problem> {
    let mut purchase = order.purchase(key.map(|key| caller.own_key(key)))?;
    if let Some(pass) = &caller.pass {
        purchase.buyer = Some(pass.buyer.clone());
        purchase.presale = pass.is_for_presale();
    }
    let cart = purchase.cart.clone();
    let answer = reply::create(&app, caller.sign_if_keyed(Command::Buy(purchase))).await;
    answer.inspect_err(|problem| count_refusal(&app, &cart, problem))
}

/// For a purchase that failed. Only a sale's own verdicts count, so no made-up name is kept.
fn count_refusal(app: &App, cart: &Cart, problem: &Problem) {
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
    caller: Caller,
    IdempotencyHeader(batch_key): IdempotencyHeader,
    JsonBody(NewOrders { orders }): JsonBody<NewOrders>,
) -> Result<impl IntoResponse, Problem> {
    if orders.len() > MAX_BATCHED {
        let count = orders.len();
        Err(Problem::invalid(format!("`orders`: must have at most {MAX_BATCHED}, not {count}")))?;
    }
    let mut purchases = Vec::with_capacity(orders.len());
    let check = |(place, order): (usize, Box<RawValue>)| {
        let default_key = batch_key.as_ref().map(|key| key.within(format_args!("batch {place}")));
        let valid = batched_purchase(&order, default_key)?;
        let cart = valid.cart.clone();
        purchases.push(Purchase { actor: caller.actor_of_key(), ..valid });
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

fn batched_purchase(
    order: &RawValue,
    default_key: Option<IdempotencyKey>,
) -> Result<Purchase, Problem> {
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

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"items": [{"sku": "sneaker"}]}), json!({"buyer": "u-18"})))]
pub struct Exchange {
    /// All that the buyer is to have. Units that were returned earlier stay on the order.
    #[schema(value_type = Option<Vec<Line>>, min_items = 1, max_items = 2000)]
    items: Option<Vec<Object<Line>>>,
    /// The order passes to this buyer, and counts against their limit.
    buyer: Option<Buyer>,
    /// `false` writes off the units that come back.
    restock: Option<bool>,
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
    let paid_for = body.items.map(|items| input::cart(items, "items")).transpose()?;
    let confirm = Action::Confirm { reacquire, paid_for };
    reply::change(&app, caller.sign_if_keyed(Command::Order(id, confirm))).await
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
    reply::change(&app, caller.sign_if_keyed(Command::Order(id, Action::Cancel { is_final }))).await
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
    let cart = input::cart(body.items, "items")?;
    let key = key.map(|key| caller.own_key(key).for_amendment());
    reply::change(&app, caller.sign_if_keyed(Command::Order(id, Action::Amend { cart, key }))).await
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
    reply::change(&app, caller.sign_if_keyed(Command::Order(id, Action::Extend(body.hold_seconds))))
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
        cart: body.items.map(|items| input::cart(items, "items")).transpose()?,
        restock: body.restock.unwrap_or(true),
        reason: body.reason,
        key: key.map(IdempotencyKey::for_return),
    };
    let sign = if asked.restock { Caller::sign_if_keyed } else { Caller::sign };
    reply::change(&app, sign(caller, Command::Order(id, Action::Return(asked)))).await
}

/// Give a confirmed order other lines, another buyer or both
///
/// All or nothing: if it is refused, the order stays as it was. It keeps its id. Added units meet the
/// stock and the waitlist, and the limits judge the result. A sale that the order is in may have ended.
#[utoipa::path(
    post, path = "/orders/{id}/exchange", tag = "orders", params(("id" = OrderId, Path), IdempotencyHeader),
    request_body = Exchange,
    responses((status = 200, description = "The order", body = Order)),
)]
pub async fn exchange(
    State(app): State<App>,
    caller: Caller,
    OrderPath(id): OrderPath,
    IdempotencyHeader(key): IdempotencyHeader,
    OptionalBody(body): OptionalBody<Exchange>,
) -> Result<Response, Problem> {
    let asked = domain::Exchange {
        cart: body.items.map(|items| input::cart(items, "items")).transpose()?,
        buyer: body.buyer,
        restock: body.restock.unwrap_or(true),
        key: key.map(IdempotencyKey::for_exchange),
    };
    let sign = if asked.restock { Caller::sign_if_keyed } else { Caller::sign };
    reply::change(&app, sign(caller, Command::Order(id, Action::Exchange(asked)))).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OrderSearch {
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
    /// `csv` streams every match, a row per line; with `sale` or `sku`, only the lines that match. `Accept: text/csv` does the same.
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
    let order = order.ok_or(Refusal::UnknownOrder(id))?;
    Ok(Json(if caller.pass.is_some() { order.for_its_buyer() } else { order }))
}

/// Find orders
///
/// Oldest first, unless `sort` says otherwise. A page of very large carts may be shorter than `limit`: go on until `next` is null.
#[utoipa::path(
    get, path = "/orders", tag = "orders", params(OrderSearch),
    responses((status = 200, description = "The orders", content(
        (OrderPage = "application/json"), (String = "text/csv"),
    ))),
)]
pub async fn list_orders(
    State(app): State<App>,
    headers: HeaderMap,
    Params(search): Params<OrderSearch>,
) -> Result<Response, Problem> {
    let OrderSearch { limit, format, .. } = search;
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
    if format.map_or_else(|| export::is_preferred(&headers), |format| format == Format::Csv) {
        return Ok((vary, export::stream(app, filter, limit, bom).await?).into_response());
    }
    if bom {
        return Err(Problem::invalid("`bom` is for a CSV: add `format=csv`"));
    }
    let (orders, next) = app.store.orders(&filter, limit.unwrap_or_default().0).await?;
    Ok((vary, Json(OrderPage { orders, next })).into_response())
}
