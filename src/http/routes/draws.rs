//! A waitlist's draw: what anyone may read of it, and the public value that it may wait for.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::reply;
use crate::{
    domain::{Command, Draw, EntryId, PublicValue, Refusal, SaleName, Step},
    http::{
        App, Caller, Problem,
        input::{self, JsonBody, Limit, Named, Params},
    },
};

/// An id, its quotes and a comma.
const BYTES_PER_ENTRY: usize = 39;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawValue {
    /// Something that nobody could know before the opening, and that anyone can look up after it.
    public_value: PublicValue,
}

/// Other parameters are let through: pages add their own to defeat caches.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Position {
    /// The `next` of the page before.
    #[serde(default, deserialize_with = "input::cursor")]
    after: Option<EntryId>,
    limit: Option<Limit>,
}

#[derive(Serialize, ToSchema)]
pub struct DrawPage {
    #[serde(flatten)]
    draw: Draw,
    /// In drawn order. Empty before the draw.
    entries: Vec<EntryId>,
    #[schema(required)]
    next: Option<EntryId>,
}

/// Get a sale's draw
///
/// The entries made before the opening come in the ascending order of the SHA-256 of
/// `SEED:PUBLIC_VALUE:ENTRY_ID`.
#[utoipa::path(
    get, path = "/sales/{sale}/draw", tag = "waitlists", params(("sale" = SaleName, Path), Position),
    responses((status = 200, description = "The draw, and a page of its entries", body = DrawPage)),
)]
pub async fn get_draw(
    State(app): State<App>,
    Named(sale): Named<SaleName>,
    Params(Position { after, limit }): Params<Position>,
) -> Result<Json<DrawPage>, Problem> {
    app.cache.rules(&sale).await?.ok_or_else(|| Refusal::UnknownSale(sale.clone()))?;
    let list = app.cache.waitlist(&sale).await?.ok_or_else(|| Refusal::NoWaitlist(sale.clone()))?;
    let (draw, limit, mut entries) = (list.draw.clone(), limit.unwrap_or_default(), Vec::new());
    if let Some(entrants) = draw.entrants {
        app.pacers().draws.wait(limit.0.min(entrants as usize) * BYTES_PER_ENTRY).await?;
        entries = app.store.drawn_entries(&sale, after, limit.0 + 1).await?;
    }
    let next = limit.cut(&mut entries).copied();
    Ok(Json(DrawPage { draw, entries, next }))
}

/// Give a draw its public value
///
/// Once, after the list has opened, for a waitlist with `wait_for_value`. Safe to repeat. A list of 1,000 entries
/// or more is still being drawn when this answers, and `drawn_at` is null until it is.
#[utoipa::path(
    post, path = "/sales/{sale}/draw", tag = "waitlists", params(("sale" = SaleName, Path)),
    request_body = DrawValue,
    responses((status = 200, description = "The draw", body = Draw)),
)]
pub async fn give_value(
    State(app): State<App>,
    caller: Caller,
    Named(sale): Named<SaleName>,
    JsonBody(DrawValue { public_value }): JsonBody<DrawValue>,
) -> Result<Response, Problem> {
    reply::change(&app, caller.sign(Command::GiveValue(sale, public_value, Step::Draw.size())))
        .await
}
