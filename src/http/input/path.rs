//! The one variable part of a path.

use std::str::FromStr;

use axum::{
    extract::{FromRequestParts, RawPathParams},
    http::request::Parts,
};

use crate::{
    domain::{BadText, EntryId, OrderId},
    http::{Code, Problem},
};

/// A name, such as a SKU's, percent-encoded.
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
        id(parts, state).await.map(OrderPath).ok_or_else(|| {
            Problem::new(Code::UnknownOrder, "there is no such order: an order's `id` is a UUID")
        })
    }
}

pub struct EntryPath(pub EntryId);

impl<S: Send + Sync> FromRequestParts<S> for EntryPath {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        id(parts, state).await.map(EntryPath).ok_or_else(|| {
            Problem::new(Code::UnknownEntry, "there is no such entry: an entry's `id` is a UUID")
        })
    }
}

async fn id<T: FromStr>(parts: &mut Parts, state: &(impl Send + Sync)) -> Option<T> {
    RawPathParams::from_request_parts(parts, state).await.ok()?.iter().next()?.1.parse().ok()
}

pub fn check_new_name(field: &str, name: &str) -> Result<(), Problem> {
    crate::domain::check_fits_in_path(name)
        .map_err(|why| Problem::invalid(format!("`{field}`: {why}")))
}
