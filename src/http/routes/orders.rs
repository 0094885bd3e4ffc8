//! Placing an order.

use axum::{extract::State, response::Response};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{reply, reports::count_refusal};
use crate::{
    domain::{
        AllocationName, Buyer, Cart, Command, HoldSeconds, IdempotencyKey, Order, Purchase,
        Quantity, Reference, Sku,
    },
    http::{
        App, Caller, Problem,
        input::{IdempotencyHeader, JsonBody, Object},
    },
};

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

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Line {
    sku: Sku,
    /// 1 if left out.
    quantity: Option<Quantity>,
}

fn either(
    sku: Option<Sku>,
    quantity: Option<Quantity>,
    items: Option<Vec<Object<Line>>>,
) -> Result<Cart, Problem> {
    match (sku, quantity, items) {
        (Some(sku), quantity, None) => Ok(Cart::single(sku, quantity.unwrap_or(Quantity::MIN))),
        (None, None, Some(items)) => cart(items, "items"),
        (None, _, None) => Err(Problem::invalid("`sku` or `items` is required")),
        (.., Some(_)) => Err(Problem::invalid("`items` cannot be sent with `sku` or `quantity`")),
    }
}

pub fn cart(items: Vec<Object<Line>>, field: &str) -> Result<Cart, Problem> {
    let line = |Object(Line { sku, quantity })| (sku, quantity.unwrap_or(Quantity::MIN));
    Cart::new(items.into_iter().map(line).collect())
        .map_err(|cause| Problem::invalid(format!("`{field}`: {cause}")))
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
    let answer = reply::create(&app, caller.confine(Command::Buy(purchase))).await;
    answer.inspect_err(|problem| count_refusal(&app, &cart, problem))
}
