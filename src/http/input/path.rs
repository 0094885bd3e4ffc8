//! The one variable part of a path.

use std::str::FromStr;

use axum::{
    extract::{FromRequestParts, RawPathParams},
    http::request::Parts,
};

use crate::{
    domain::{BadText, OrderId},
    http::{Code, Problem},
};

/// A SKU, a sale or an allocation, percent-encoded.
pub struct Named<T>(pub T);

impl<T: FromStr<Err = BadText>, S: Send + Sync> FromRequestParts<S> for Named<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let params = RawPathParams::from_request_parts(parts, state).await;
        let params = params.map_err(|error| Problem::invalid(error.body_text()))?;
        let (name, text) = params.iter().next().unwrap_or_default();
        text.parse()
            .map(Named)
            .map_err(|error| Problem::invalid(format!("`{name}` in the path: {error}")))
    }
}

pub struct OrderPath(pub OrderId);

impl<S: Send + Sync> FromRequestParts<S> for OrderPath {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let params = RawPathParams::from_request_parts(parts, state).await.ok();
        let id = params.and_then(|params| params.iter().next()?.1.parse().ok());
        id.map(OrderPath).ok_or_else(|| {
            Problem::new(Code::UnknownOrder, "there is no such order: an order's `id` is a UUID")
        })
    }
}
