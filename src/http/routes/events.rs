//! The event feed.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    domain::{self, Time},
    http::{
        App, Problem,
        input::{self, Limit, Params},
    },
    store::StoredEvent,
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Position {
    /// The `next` of the page before. Without it the feed starts at the first event ever.
    #[serde(default, deserialize_with = "input::cursor")]
    #[param(value_type = Option<String>, pattern = "^[0-9]*$")]
    after: Option<u64>,
    /// Instead of `after`: start this many events before the newest.
    last: Option<Limit>,
    limit: Option<Limit>,
}

#[derive(Serialize, ToSchema)]
#[schema(examples(json!({
    "id": "42", "type": "order.expired", "at": "2030-01-31T09:10:00Z", "buyer": "u-17", "reference": null,
    "order_id": "01b9746c-6e80-7000-8f3a-5c1d2e4b6a79", "items": [{"sku": "sneaker", "quantity": 1}],
})))]
struct Event {
    /// Also a cursor.
    id: String,
    at: Time,
    #[serde(flatten)]
    event: domain::Event,
}

#[derive(Serialize, ToSchema)]
pub struct EventPage {
    events: Vec<Event>,
    /// Never null: at the end of the feed, ask again with it later.
    next: String,
}

/// Follow every change
///
/// Each change comes once, in order, and none is skipped. Events are kept for ever.
#[utoipa::path(
    get, path = "/events", tag = "events", params(Position),
    responses((status = 200, description = "The next events", body = EventPage)),
)]
pub async fn list_events(
    State(app): State<App>,
    Params(Position { after, last, limit }): Params<Position>,
) -> Result<Json<EventPage>, Problem> {
    let newest = app.store.last_event_id().await?;
    let after = match (after, last) {
        (Some(_), Some(_)) => Err(Problem::invalid("`last` cannot be sent with `after`"))?,
        (None, Some(Limit(last))) => (newest - last as i64).max(0),
        // Waiting there in silence would skip events, as after a restore from an older backup.
        (Some(after), None) if after > newest as u64 => {
            Err(Problem::invalid(format!("`after` is past the newest event, which is {newest}")))?
        }
        (after, None) => after.unwrap_or(0) as i64,
    };
    let events = app.store.events(after, limit.or(last).unwrap_or_default().0).await?;
    let next = events.last().map_or(after, |event| event.id).to_string();
    let present = |StoredEvent { id, at, event }| Event { id: id.to_string(), at, event };
    Ok(Json(EventPage { events: events.into_iter().map(present).collect(), next }))
}
