//! The record of one change, as the feed and OpenAPI show it.

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use crate::domain::{
    AllocationName, Buyer, Choice, Draw, EventEntry, EventItem, EventOrder, Part, PublicValue,
    Reason, Rules, SaleName, Sku, Status, Time, Wave,
};

/// Declares each type of event once, for both `Event` and its bare `EventKind`. utoipa sees a name
/// only if it is passed as a `tt`.
macro_rules! events {
    ($($name:tt $kind:ident $fields:tt)+) => {
        /// Its fields say what was true when it happened.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(tag = "type")]
        #[schema(as = EventFields)]
        pub enum Event {
            $(#[serde(rename = $name)] #[schema(title = $name)] $kind $fields,)+
        }

        #[derive(Clone, Copy, Debug, PartialEq, Serialize, sqlx::Type, ToSchema)]
        #[sqlx(type_name = "event_kind", rename_all = "snake_case")]
        pub enum EventKind {
            $(#[serde(rename = $name)] $kind,)+
        }

        impl EventKind {
            pub const ALL: &[EventKind] = &[$(EventKind::$kind),+];

            pub fn name(self) -> &'static str {
                match self { $(EventKind::$kind => $name,)+ }
            }
        }

        impl Event {
            pub fn kind(&self) -> EventKind {
                match self { $(Event::$kind { .. } => EventKind::$kind,)+ }
            }
        }
    };
}

// The defaults are for the events that earlier releases stored.
events! {
    "sku.created" SkuCreated {
        sku: Sku,
        /// Null if it has no cap of its own.
        #[schema(required)]
        stock: Option<i64>,
        #[schema(required)]
        sale: Option<SaleName>,
        segments: u8,
        #[serde(default)]
        #[schema(required)]
        uses: Vec<Part>,
        #[serde(default = "one")]
        #[schema(required)]
        counts_as: i64,
        #[serde(default)]
        #[schema(required)]
        part_only: bool,
    }
    "sku.updated" SkuUpdated {
        sku: Sku,
        #[schema(required)]
        sale: Option<SaleName>,
        segments: u8,
        #[serde(default)]
        #[schema(required)]
        archived: bool,
        #[serde(default)]
        #[schema(required)]
        part_only: bool,
        /// The fields that are new. Empty in an event that release 0.1.0 stored.
        #[serde(default)]
        #[schema(required)]
        changed: Vec<String>,
    }
    "sku.deleted" SkuDeleted { sku: Sku }
    "sale.created" SaleCreated { sale: SaleName, #[serde(flatten)] rules: Rules }
    "sale.updated" SaleUpdated {
        sale: SaleName,
        #[serde(flatten)]
        rules: Rules,
        /// The rules that are new. Empty in an event that release 0.1.0 stored.
        #[serde(default)]
        #[schema(required)]
        changed: Vec<String>,
    }
    "sale.cancelled" SaleCancelled { sale: SaleName }
    "sale.deleted" SaleDeleted { sale: SaleName }
    "stock.adjusted" StockAdjusted {
        sku: Sku,
        delta: i64,
        /// The SKU's, after this.
        #[serde(default)]
        #[schema(required)]
        shortfall: i64,
        #[schema(required)]
        reason: Option<Reason>,
        /// Where written-off units came out of, if not the stock.
        #[serde(skip_serializing_if = "Option::is_none")]
        allocation: Option<AllocationName>,
    }
    "order.held" OrderHeld { #[serde(flatten)] order: EventOrder, expires_at: Time }
    "order.confirmed" OrderConfirmed {
        #[serde(flatten)]
        order: EventOrder,
        /// Left out if the order was bought outright.
        #[serde(skip_serializing_if = "Option::is_none")]
        previous_status: Option<Status>,
    }
    "order.extended" OrderExtended { #[serde(flatten)] order: EventOrder, expires_at: Time }
    "order.amended" OrderAmended { #[serde(flatten)] order: EventOrder, previous_items: Vec<EventItem> }
    "order.exchanged" OrderExchanged {
        #[serde(flatten)]
        order: EventOrder,
        previous_items: Vec<EventItem>,
        /// Whether it went to another buyer.
        transferred: bool,
        /// Whose it was before. Null if it had no buyer, and once that one is erased.
        #[schema(required)]
        previous_buyer: Option<Buyer>,
        /// The units that came back were written off. Left out unless true.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        written_off: bool,
    }
    "order.cancelled" OrderCancelled {
        #[serde(flatten)]
        order: EventOrder,
        /// `expired`, if its units had already gone back. Otherwise left out.
        #[serde(skip_serializing_if = "Option::is_none")]
        previous_status: Option<Status>,
    }
    "order.expired" OrderExpired { #[serde(flatten)] order: EventOrder }
    "order.returned" OrderReturned {
        #[serde(flatten)]
        order: EventOrder,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<Reason>,
        /// The units that came back were written off. Left out unless true.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        written_off: bool,
    }
    "allocation.created" AllocationCreated { allocation: AllocationName, items: Vec<EventItem>, #[serde(flatten)] wave: Wave }
    "allocation.changed" AllocationChanged {
        allocation: AllocationName,
        /// What is left now, of each SKU that has changed.
        items: Vec<EventItem>,
        /// What was left of the same SKUs.
        previous_items: Vec<EventItem>,
        #[serde(flatten)]
        wave: Wave,
    }
    "allocation.released" AllocationReleased {
        allocation: AllocationName,
        /// The units that went on sale.
        items: Vec<EventItem>,
    }
    "allocation.deleted" AllocationDeleted { allocation: AllocationName }
    "entry.joined" EntryJoined { #[serde(flatten)] entry: EventEntry }
    "entry.changed" EntryChanged {
        #[serde(flatten)]
        entry: EventEntry,
        previous_sku: Sku,
        previous_quantity: i64,
        /// Left out unless it had several.
        #[serde(skip_serializing_if = "Option::is_none")]
        previous_choices: Option<Vec<Choice>>,
    }
    "entry.saving" EntrySaving {
        #[serde(flatten)]
        entry: EventEntry,
        /// The SKU whose units are too few for it: one of its choices, or a part of one.
        saved_sku: Sku,
        saved_until: Time,
    }
    "entry.offered" EntryOffered { #[serde(flatten)] entry: EventEntry, expires_at: Time }
    "entry.bought" EntryBought { #[serde(flatten)] entry: EventEntry }
    "entry.lapsed" EntryLapsed { #[serde(flatten)] entry: EventEntry }
    "entry.cancelled" EntryCancelled { #[serde(flatten)] entry: EventEntry }
    "entry.closed" EntryClosed { #[serde(flatten)] entry: EventEntry }
    "sale.value_given" SaleValueGiven { sale: SaleName, public_value: PublicValue }
    "sale.drawn" SaleDrawn { #[serde(flatten)] draw: Draw }
    "buyer.erased" BuyerErased {
        /// How many lost their buyer and reference in this commit.
        orders: i64,
        entries: i64,
    }
}

/// The names of the fields in which two values differ.
pub(super) fn changed_fields<T: Serialize>(old: T, new: T) -> Vec<String> {
    let old = json!(old);
    let new = json!(new);
    let fields = new.as_object().into_iter().flatten();
    fields.filter(|(name, value)| old[name] != **value).map(|(name, _)| name.clone()).collect()
}

fn one() -> i64 {
    1
}

impl Event {
    pub fn order(&self) -> Option<&EventOrder> {
        match self {
            Event::OrderHeld { order, .. }
            | Event::OrderConfirmed { order, .. }
            | Event::OrderExtended { order, .. }
            | Event::OrderAmended { order, .. }
            | Event::OrderExchanged { order, .. }
            | Event::OrderCancelled { order, .. }
            | Event::OrderExpired { order }
            | Event::OrderReturned { order, .. } => Some(order),
            _ => None,
        }
    }

    pub fn makes_order(&self) -> bool {
        matches!(
            self,
            Event::OrderHeld { .. } | Event::OrderConfirmed { previous_status: None, .. }
        )
    }
}
