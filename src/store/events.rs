//! Reading the feed.

use super::{
    Error, Store,
    connection::Query,
    event_rows::{EventRow, event_rows},
    pool::Pool,
};
use crate::domain::{Cursor, EventKind, FeedEvent, OrderId, Time};

const AFTER: &str = event_rows!(
    "SELECT * FROM events WHERE last_id > $1 AND last_id <= coalesce(
         (SELECT min(last_id) FROM events WHERE last_id >= $1 + $2), $1 + $2)",
    "WHERE id > $1 AND id <= $1 + $2 AND kind = ANY ($3)"
);

/// OFFSET 0 keeps the planner from walking the whole feed in order.
const OF_ORDER: &str = event_rows!(
    "SELECT * FROM (
         SELECT * FROM events
         WHERE event_orders(kinds, order_ids, details) && ARRAY[$3, order_moment($3)] AND last_id IS NOT NULL
         OFFSET 0
     ) touching WHERE last_id > $1 AND $3 = ANY (order_ids) ORDER BY last_id LIMIT $2 + 1",
    "WHERE id > $1 AND order_id = $3 ORDER BY id LIMIT $2"
);

impl Store {
    /// Numbers all that has committed, and returns the id of the newest event.
    pub async fn number_to_newest(&self) -> Result<i64, Error> {
        number(&self.private).await
    }

    /// Keeps the backlog short for a reader who comes late.
    pub async fn number_events(&self) -> Result<(), Error> {
        number(&self.jobs).await.map(drop)
    }

    pub async fn events(&self, after: i64, limit: usize) -> Result<Vec<FeedEvent>, Error> {
        among_next(&self.private, after, limit as i64, EventKind::ALL).await
    }

    /// Those that have been numbered.
    pub async fn order_events(
        &self,
        id: OrderId,
        after: i64,
        limit: usize,
    ) -> Result<Vec<FeedEvent>, Error> {
        read(&self.private, sqlx::query_as(OF_ORDER).bind(after).bind(limit as i64).bind(id)).await
    }

    /// The place after the event that has this id now, which must have been given out.
    pub async fn cursor(&self, id: i64) -> Result<Cursor, Error> {
        let sql = "SELECT at FROM events WHERE last_id >= $1 AND $1 > 0 ORDER BY last_id LIMIT 1";
        let at = self.private.optional(sqlx::query_as(sql).bind(id).persistent(false)).await?;
        Ok(Cursor::new(id, at.map_or(Time::EPOCH, |(at,)| at)))
    }
}

/// Those of the `span` events after `after` that are of one of `kinds`.
pub(super) async fn among_next(
    pool: &Pool,
    after: i64,
    span: i64,
    kinds: &[EventKind],
) -> Result<Vec<FeedEvent>, Error> {
    read(pool, sqlx::query_as(AFTER).bind(after).bind(span).bind(kinds)).await
}

async fn read(pool: &Pool, query: Query<'_, EventRow>) -> Result<Vec<FeedEvent>, Error> {
    pool.all(query.persistent(false)).await?.into_iter().map(FeedEvent::try_from).collect()
}

async fn number(pool: &Pool) -> Result<i64, Error> {
    pool.one(sqlx::query_as("SELECT number_events()")).await.map(|(id,)| id)
}
