//! The lines of an order, an allocation or a bundle.

use serde::Deserialize;
use utoipa::ToSchema;

use super::body::Object;
use crate::{
    domain::{Cart, Quantity, Sku},
    http::Problem,
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Line {
    sku: Sku,
    /// 1 if left out.
    quantity: Option<Quantity>,
}

pub fn cart(items: Vec<Object<Line>>, field: &str) -> Result<Cart, Problem> {
    let line = |Object(Line { sku, quantity })| (sku, quantity.unwrap_or(Quantity::MIN));
    Cart::new(items.into_iter().map(line).collect())
        .map_err(|cause| Problem::invalid(format!("`{field}`: {cause}")))
}
