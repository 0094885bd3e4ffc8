//! Each webhook endpoint's place in the feed.
//!
//! A sender's writes take effect only if the row is still as it read it. So one that has been frozen,
//! or has missed a seek or a restore, moves nothing.

use std::time::Duration;

use serde::Serialize;
use uuid::Uuid;

use super::{Error, Store, connection::Query, events};
use crate::domain::{Actor, EventKind, FeedEvent, Time};

/// A row of `webhooks`, as its sender needs it.
#[derive(sqlx::FromRow)]
pub struct Place {
    name: String,
    pub after: i64,
    pub until: Option<i64>,
    pub salt: Uuid,
    pub failures: i64,
    /// The id of the newest event. `None` while the endpoint is disabled, or waits for its next try.
    pub newest: Option<i64>,
}

#[derive(Serialize, sqlx::FromRow, utoipa::ToSchema)]
pub struct WebhookState {
    pub name: String,
    /// False after a 410, until the next seek.
    pub enabled: bool,
    /// The id of the last event that it has been given, or has no use for.
    after: String,
    /// How many events come after that, of any type.
    lag_events: i64,
    /// The age of the first of them.
    pub lag_seconds: f64,
    /// Since the last success.
    failures: i64,
    #[schema(required)]
    retry_at: Option<Time>,
    /// It stays after a success.
    #[schema(required)]
    last_error: Option<String>,
    #[schema(required)]
    last_error_at: Option<Time>,
    /// Who made the last seek, and when.
    #[schema(required)]
    moved_by: Option<Actor>,
    #[schema(required)]
    moved_at: Option<Time>,
}

const PLACE: &str = "
SELECT name, after, until, salt, failures,
       CASE WHEN enabled AND (retry_at > now()) IS NOT TRUE THEN number_events() END AS newest
FROM webhooks WHERE name = $1";

const STATES: &str = "
SELECT name, enabled, after::text, failures, retry_at, last_error, last_error_at, moved_by, moved_at,
       (SELECT coalesce(max(last_id), 0) FROM events) - after AS lag_events,
       greatest(0, date_part('epoch', now() - (
           SELECT at FROM events WHERE last_id > w.after ORDER BY last_id LIMIT 1))) AS lag_seconds
FROM webhooks w WHERE name = ANY ($1) ORDER BY name";

const SEEK: &str = "
UPDATE webhooks SET after = $2, until = NULL, salt = DEFAULT, enabled = true, failures = 0, retry_at = NULL,
                    moved_by = $3, moved_at = now()
WHERE name = $1";

macro_rules! if_unmoved {
    ($place:expr, $changes:literal) => {
        sqlx::query_as(concat!(
            "UPDATE webhooks SET ", $changes,
            " WHERE name = $1 AND salt = $2 AND after = $3 AND until IS NOT DISTINCT FROM $4 RETURNING 1"
        ))
        .bind(&$place.name).bind($place.salt).bind($place.after).bind($place.until)
    };
}

impl Store {
    /// One that is new starts at the feed's end.
    pub async fn add_webhook(&self, name: &str) -> Result<(), Error> {
        let sql = "INSERT INTO webhooks (name, after) VALUES ($1, number_events()) ON CONFLICT DO NOTHING";
        self.webhooks.all::<()>(sqlx::query_as(sql).bind(name)).await.map(drop)
    }

    pub async fn webhook_place(&self, name: &str) -> Result<Option<Place>, Error> {
        self.webhooks.optional(sqlx::query_as(PLACE).bind(name)).await
    }

    /// Those of the next `span` events that are of one of `kinds`.
    pub async fn events_to_deliver(
        &self,
        place: &Place,
        span: i64,
        kinds: &[EventKind],
    ) -> Result<Vec<FeedEvent>, Error> {
        events::among_next(&self.webhooks, place.after, span, kinds).await
    }

    /// Says whether the place was still as it was read.
    pub async fn begin_delivery(&self, place: &Place, until: i64) -> Result<bool, Error> {
        self.change(if_unmoved!(place, "until = $5").bind(until)).await
    }

    pub async fn end_delivery(&self, place: &Place, until: i64) -> Result<bool, Error> {
        self.change(
            if_unmoved!(place, "after = $5, until = NULL, failures = 0, retry_at = NULL")
                .bind(until),
        )
        .await
    }

    /// With no `pause` the endpoint is disabled.
    pub async fn fail_delivery(
        &self,
        place: &Place,
        cause: &str,
        pause: Option<Duration>,
    ) -> Result<bool, Error> {
        let query = if_unmoved!(
            place,
            "failures = failures + 1, last_error = $5, last_error_at = now(), enabled = $6 IS NOT NULL,
             retry_at = now() + make_interval(secs => $6)"
        );
        self.change(query.bind(cause).bind(pause.map(|pause| pause.as_secs_f64()))).await
    }

    async fn change(&self, query: Query<'_, ()>) -> Result<bool, Error> {
        Ok(self.webhooks.optional(query).await?.is_some())
    }

    pub async fn webhook_states(&self, names: &[&str]) -> Result<Vec<WebhookState>, Error> {
        self.webhooks.all(sqlx::query_as(STATES).bind(names).persistent(false)).await
    }

    pub async fn seek_webhook(&self, name: &str, after: i64, actor: &Actor) -> Result<(), Error> {
        let query = sqlx::query_as(SEEK).bind(name).bind(after).bind(actor);
        self.webhooks.all::<()>(query).await.map(drop)
    }
}
