//! How events are stored, and reading the feed.
//!
//! An event's fields are stored as JSON, but for those that its order's row keeps for good: the
//! buyer, the reference, the presale, the allocation, and all that the order said when it was made. So
//! the events that come in crowds store no lines, unless their order has been amended.

use std::collections::HashSet;

use serde_json::{Map, Value, json};
use sqlx::types::Json;

use super::{Error, Store, pool::Pool};
use crate::domain::{Event, EventKind, OrderId, Time};

const FROM_ORDER: [&str; 5] = ["order_id", "buyer", "reference", "presale", "allocation"];

pub struct StoredEvent {
    pub id: i64,
    pub at: Time,
    pub event: Event,
}

pub(super) fn details(event: &Event, amended: &HashSet<OrderId>) -> Option<Value> {
    let has_first_lines = event.order().is_some_and(|order| !amended.contains(&order.order_id));
    match event {
        _ if event.makes_order() => return None,
        Event::OrderExpired { .. } if has_first_lines => return None,
        Event::OrderConfirmed { previous_status, .. } if has_first_lines => {
            return Some(json!({"previous_status": previous_status}));
        }
        _ => {}
    }
    let Ok(Value::Object(mut fields)) = serde_json::to_value(event) else {
        unreachable!("an event is an object of plain data")
    };
    let from_order = event.order().into_iter().flat_map(|_| FROM_ORDER);
    from_order.chain(["type"]).for_each(|name| drop(fields.remove(name)));
    Some(fields.into())
}

/// A page ends early past 20,000 order lines, so that large carts cannot make it huge.
const AFTER: &str = "
SELECT id, kind, at, first_expiry, coalesce(details, '{}'), CASE WHEN order_id IS NULL THEN '{}' ELSE
    jsonb_build_object('order_id', order_id, 'buyer', buyer, 'reference', reference,
        'presale', presale IS TRUE, 'allocation', allocation,
        'items', (SELECT jsonb_agg(line) FROM unnest(skus, quantities) line (sku, quantity)
                  WHERE details -> 'items' IS NULL)) END
FROM (
    SELECT page.*, buyer, reference, presale, allocation,
           created_at + hold_seconds * interval '1 s' AS first_expiry,
           coalesce(first_skus, skus) AS skus, coalesce(first_quantities, quantities) AS quantities,
           sum(coalesce(jsonb_array_length(details -> 'items'), cardinality(coalesce(first_skus, skus)), 0)
               + coalesce(jsonb_array_length(details -> 'previous_items'), 0)) OVER (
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

type Fields = Json<Map<String, Value>>;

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
        self.private.all(query).await?.into_iter().map(assemble).collect()
    }
}

fn assemble(
    row: (i64, EventKind, Time, Option<Time>, Fields, Fields),
) -> Result<StoredEvent, Error> {
    let (id, kind, at, first_expiry, Json(details), Json(mut fields)) = row;
    fields.extend([("type".into(), json!(kind)), ("expires_at".into(), json!(first_expiry))]);
    fields.extend(details);
    let event = serde_json::from_value(fields.into()).map_err(|cause| {
        tracing::error!(%cause, id, "a stored event is damaged");
        sqlx::Error::ColumnDecode { index: "details".into(), source: cause.into() }
    })?;
    Ok(StoredEvent { id, at, event })
}

async fn number(pool: &Pool) -> Result<i64, Error> {
    pool.one(sqlx::query_as("SELECT number_events()")).await.map(|(id,)| id)
}
