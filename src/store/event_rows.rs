//! How events are stored.
//!
//! An event's fields are stored as JSON, but for those that its order's row keeps for good: the
//! presale, the allocation, and all that the order said when it was made. So the events that come in
//! crowds store no lines, unless their order has been amended. No event stores a buyer or a reference:
//! erasing those from the order or the entry erases them from the feed. After a transfer, an event stores
//! which of its order's buyers it names.

use std::collections::HashSet;

use serde_json::{Map, Value, json};
use sqlx::types::Json;

use super::Error;
use crate::domain::{
    Actor, AllocationName, Buyer, Event, EventItem, EventKind, EventOrder, FeedEvent, OrderId,
    Reference, Sku, Time,
};

const FROM_ORDER: [&str; 3] = ["order_id", "presale", "allocation"];

pub(super) fn details(event: &Event, amended: &HashSet<OrderId>) -> Option<Value> {
    let has_first_lines = event.order().is_some_and(|order| !amended.contains(&order.order_id));
    match event {
        _ if event.makes_order() => None,
        Event::OrderExpired { .. } if has_first_lines => None,
        Event::OrderConfirmed { previous_status, .. } if has_first_lines => {
            Some(json!({"previous_status": previous_status}))
        }
        _ => {
            let mut fields = object(event);
            let from_order = event.order().into_iter().flat_map(|_| FROM_ORDER);
            from_order
                .chain(["type", "buyer", "previous_buyer", "reference"])
                .for_each(|name| drop(fields.remove(name)));
            if let Some(EventOrder { transfers: transfers @ 1.., .. }) = event.order() {
                fields.insert("transfers".into(), json!(transfers));
            }
            Some(fields.into())
        }
    }
}

fn object(fields: &impl serde::Serialize) -> Map<String, Value> {
    let Ok(Value::Object(fields)) = serde_json::to_value(fields) else {
        unreachable!("an event is an object of plain data")
    };
    fields
}

#[derive(sqlx::FromRow)]
pub(super) struct EventRow {
    id: i64,
    kind: EventKind,
    at: Time,
    actor: Option<Actor>,
    details: Option<Json<Map<String, Value>>>,
    buyer: Option<Buyer>,
    previous_buyer: Option<Buyer>,
    reference: Option<Reference>,
    order_id: Option<OrderId>,
    presale: Option<bool>,
    allocation: Option<AllocationName>,
    first_expiry: Option<Time>,
    skus: Option<Vec<Sku>>,
    quantities: Option<Vec<i32>>,
}

impl TryFrom<EventRow> for FeedEvent {
    type Error = Error;

    fn try_from(row: EventRow) -> Result<FeedEvent, Error> {
        let EventRow { id, kind, at, details, buyer, reference, allocation, first_expiry, .. } =
            row;
        let plain = |event| Ok(FeedEvent { id, at, actor: row.actor.clone(), event });
        let mut fields = if let Some(order_id) = row.order_id {
            let lines = row.skus.into_iter().flatten().zip(row.quantities.into_iter().flatten());
            let items =
                lines.map(|(sku, units)| EventItem { sku, quantity: units.into() }).collect();
            let presale = row.presale.unwrap_or(false);
            let order =
                EventOrder { order_id, items, buyer, reference, presale, allocation, transfers: 0 };
            // Those that come in crowds are spared the way through JSON.
            match (kind, &details, first_expiry) {
                (EventKind::OrderHeld, None, Some(expires_at)) => {
                    return plain(Event::OrderHeld { order, expires_at });
                }
                (EventKind::OrderConfirmed, None, _) => {
                    return plain(Event::OrderConfirmed { order, previous_status: None });
                }
                _ => object(&order),
            }
        } else {
            object(&json!({"buyer": buyer, "reference": reference}))
        };
        fields.extend([("type".into(), json!(kind)), ("expires_at".into(), json!(first_expiry))]);
        fields.insert("previous_buyer".into(), json!(row.previous_buyer));
        fields.extend(details.into_iter().flat_map(|Json(details)| details));
        // Earlier releases stored the actor among the details.
        let actor =
            serde_json::from_value::<Option<Actor>>(fields.remove("actor").unwrap_or_default());
        let both = actor.and_then(|actor| Ok((actor, serde_json::from_value(fields.into())?)));
        let (actor, event) = both.map_err(|cause| {
            tracing::error!(%cause, id, "a stored event is damaged");
            sqlx::Error::ColumnDecode { index: "details".into(), source: cause.into() }
        })?;
        Ok(FeedEvent { id, at, actor: actor.or(row.actor), event })
    }
}
