//! An entry as its events show it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::domain::{Buyer, Entry, EntryId, OrderId, Reference, SaleName, Sku};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EventEntry {
    pub entry_id: EntryId,
    pub sale: SaleName,
    /// Null once erased.
    #[schema(required)]
    pub buyer: Option<Buyer>,
    pub sku: Sku,
    pub quantity: i64,
    #[schema(required)]
    pub reference: Option<Reference>,
    #[schema(required)]
    pub order_id: Option<OrderId>,
}

impl From<&Entry> for EventEntry {
    fn from(entry: &Entry) -> EventEntry {
        let Entry { id, sale, buyer, sku, quantity, reference, order_id, .. } = entry.clone();
        EventEntry { entry_id: id, sale, buyer, sku, quantity, reference, order_id }
    }
}
