//! Reading the event feed.

use serde_json::Value;

use super::{Error, Store, pool::Pool, rows::OrderRow};
use crate::domain::{EventKind, Order, Time};

pub struct StoredEvent {
    pub id: i64,
    pub kind: EventKind,
    pub at: Time,
    pub order: Option<Order>,
    pub details: Option<Value>,
}

/// A page ends early past 20,000 order lines, so that large carts cannot make it huge.
const AFTER: &str = "
SELECT id, kind, at, CASE WHEN order_id IS NOT NULL THEN order_as_row(o) END, details FROM (
    SELECT page.*, o, sum(cardinality(o.skus)) OVER (
        ORDER BY page.id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS lines
    FROM (
        SELECT e.last_id - e.size + one.place AS id, one.kind, e.at, one.order_id, one.details
        FROM (
            SELECT * FROM events WHERE last_id > $1 AND last_id <= coalesce(
                (SELECT min(last_id) FROM events WHERE last_id >= $1 + $2), $1 + $2)
        ) e, unnest(e.kinds, e.order_ids, e.details) WITH ORDINALITY one (kind, order_id, details, place)
    ) page LEFT JOIN orders o ON o.id = page.order_id
    WHERE page.id > $1 AND page.id <= $1 + $2
) counted WHERE coalesce(lines, 0) < 20000 ORDER BY id";

impl Store {
    /// Numbers all that has committed, and returns the id of the newest event.
    pub async fn last_event_id(&self) -> Result<i64, Error> {
        number(&self.private).await
    }

    /// Keeps the backlog short for a reader who comes late.
    pub async fn number_events(&self) -> Result<(), Error> {
        number(&self.jobs).await.map(drop)
    }

    pub async fn events(&self, after: i64, limit: usize) -> Result<Vec<StoredEvent>, Error> {
        let query = sqlx::query_as(AFTER).bind(after).bind(limit as i64).persistent(false);
        let event = |(id, kind, at, order, details): (_, _, _, Option<OrderRow>, _)| StoredEvent {
            id,
            kind,
            at,
            order: order.map(Order::from),
            details,
        };
        Ok(self.private.all(query).await?.into_iter().map(event).collect())
    }
}

async fn number(pool: &Pool) -> Result<i64, Error> {
    pool.one(sqlx::query_as("SELECT number_events()")).await.map(|(id,)| id)
}
