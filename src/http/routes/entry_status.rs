//! What a waiting buyer's page polls.

use axum::{Json, extract::State};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    domain::{self, EntryId, EntryStatus, Refusal, Sku, Stock, Time},
    http::{App, Problem, input::EntryPath},
};

const SOONEST_POLL_MS: i64 = 1000;
const LATEST_POLL_MS: i64 = 30_000;
const MS_PER_POSITION: i64 = 10;

/// It names neither the buyer nor the order.
#[derive(Serialize, ToSchema)]
pub struct Standing {
    status: EntryStatus,
    /// From 1, among those who wait for this SKU. It may be too high, but never too low. Null before
    /// the draw, and unless the entry is waiting.
    #[schema(required)]
    position: Option<i64>,
    sku: Sku,
    /// What can be bought, so 0 if it is archived.
    stock: i64,
    state: domain::State,
    /// The end of an open offer.
    #[schema(required)]
    expires_at: Option<Time>,
    /// When to ask again: from 1 s at the front of the list to 30 s far back.
    poll_after_ms: i64,
}

/// Get an entry's standing
///
/// For the buyer's own page. Cached: it can be as old as `cache_delay_ms`.
#[utoipa::path(
    get, path = "/entries/{id}/status", tag = "waitlists", params(("id" = EntryId, Path)),
    responses((status = 200, description = "Where the entry stands", body = Standing)),
)]
pub async fn get_standing(
    State(app): State<App>,
    EntryPath(id): EntryPath,
) -> Result<Json<Standing>, Problem> {
    let (entry, list) = app.cache.waitlist_entry(id).await?.ok_or(Refusal::UnknownEntry(id))?;
    let (counts, rules) = app.cache.stock(&entry.sku).await?.ok_or(Refusal::UnknownEntry(id))?;
    let now = app.store.now();
    let status = entry.status.at(now, &list.rules);
    let position = match status {
        EntryStatus::Waiting => app.cache.position(&entry, &list).await,
        _ => None,
    };
    let until_opening = list.rules.starts_at.map_or(0, |at| (at.micros() - now.micros()) / 1000);
    let pause = match (status, position) {
        (EntryStatus::Offered, _) => 0,
        (_, Some(position)) => position * MS_PER_POSITION,
        // All are told at once, so they are spread out, and the more so the longer the draw takes.
        (EntryStatus::Waiting, None) => {
            until_opening.abs() + rand::random_range(0..5 * SOONEST_POLL_MS)
        }
        _ => LATEST_POLL_MS,
    };
    let poll_after_ms = pause.clamp(SOONEST_POLL_MS, LATEST_POLL_MS);
    let Stock { sku, state, .. } = counts.stock(&rules, now);
    let stock = counts.public(&rules, now).map_or(0, |shown| shown.stock);
    let expires_at = entry.expires_at;
    Ok(Json(Standing { status, position, sku, stock, state, expires_at, poll_after_ms }))
}
